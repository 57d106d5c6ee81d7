"""Seeing how pages link."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wikiagent.api.base import Base, operation

if TYPE_CHECKING:
    from wikiagent.operations.graph import LinkGraph


class Graph(Base):
    @operation
    def graph(
        self,
        page: str | None = None,
        *,
        depth: int = 1,
        to: str | None = None,
        claim: str | None = None,
    ) -> LinkGraph:
        """The whole link graph and its shape; or what lies around `page`, the way from it `to`
        another, or the history of the key `claim`.
        """
        from wikiagent.operations.graph import graph

        return graph(self._vault(), page, to, claim, depth)
