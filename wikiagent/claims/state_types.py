"""The states that a claim, a slot, a page or a passage can be in.

They are `Literal` types, so they are plain strings in JSON and enums in an MCP schema, and mypy
refuses a misspelt one. This module imports nothing of ours, so it costs no start-up time.
"""

from typing import Literal

LiveState = Literal["current", "review", "conflict"]
"""A claim that holds: simply, with a doubt about it, or beside one that says otherwise."""

ClaimState = Literal[
    LiveState, "scheduled", "superseded", "expired", "retracted", "proposed", "rejected"
]

SlotState = Literal[LiveState, "unknown", "broken"]
"""The worst state of its live claims; `unknown` with none, `broken` if a record is damaged."""

WholePageState = Literal["current", "conflict", "superseded", "proposed", "rejected"]
"""What a page's `status` and its relations to other pages make it, whatever claims it cites."""

PassageState = ClaimState
"""The state of some lines, or of a whole file: that of its page, or of a claim that it backs."""

ProposalState = Literal["proposed", "accepted", "rejected"]
"""The state of a proposal to relate two pages."""

LIVE: tuple[LiveState, ...] = ("current", "review", "conflict")
"""From best to worst."""
