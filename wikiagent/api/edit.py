"""Moving, merging and removing pages, and undoing."""

from wikiagent.api.base import Base


class Edit(Base):
    pass
