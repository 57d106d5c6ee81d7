"""Searching and asking."""

from wikiagent.api.base import Base


class Ask(Base):
    pass
