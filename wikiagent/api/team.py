"""Sharing a vault through git."""

from wikiagent.api.base import Base


class Team(Base):
    pass
