"""Adding sources."""

from wikiagent.api.base import Base


class Add(Base):
    pass
