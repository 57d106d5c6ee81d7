"""The link graph."""

from wikiagent.api.base import Base


class Graph(Base):
    pass
