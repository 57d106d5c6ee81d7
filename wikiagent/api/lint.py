"""Checking and repairing."""

from wikiagent.api.base import Base


class Lint(Base):
    pass
