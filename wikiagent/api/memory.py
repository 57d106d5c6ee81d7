"""Handoffs and personal memory."""

from wikiagent.api.base import Base


class Memory(Base):
    pass
