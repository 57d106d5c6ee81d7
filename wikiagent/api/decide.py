"""Decisions and facts."""

from wikiagent.api.base import Base


class Decide(Base):
    pass
