"""Publishing."""

from wikiagent.api.base import Base


class Export(Base):
    pass
