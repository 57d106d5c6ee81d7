"""The types that `Wiki`'s methods return, for callers who annotate their code.

Importing this loads every operation, so the package itself never does.
"""

from wikiagent.claims.page_state import MarkedPassage
from wikiagent.claims.relations import ProposedRelation
from wikiagent.claims.report import ClaimInfo, Conflict, Current
from wikiagent.models.reply import Usage
from wikiagent.operations.claims.batch import BatchLine, ClaimBatch
from wikiagent.operations.claims.claim import Claimed
from wikiagent.operations.claims.current import (
    Conflicts,
    Dispute,
    History,
    InForce,
)
from wikiagent.operations.claims.queue import Proposal, Waiting
from wikiagent.operations.claims.relate import Related
from wikiagent.operations.claims.verdicts import Ruled, Ruling
from wikiagent.operations.export import Exported
from wikiagent.operations.gaps.gap import Gap, Gaps, GapStep
from wikiagent.operations.graph import LinkGraph
from wikiagent.operations.graph.links import Arrow, Node
from wikiagent.operations.graph.shape import Bridge, Hub, Shape
from wikiagent.operations.ingest.apply import Applied, AppliedClaim
from wikiagent.operations.ingest.gather import Gathered
from wikiagent.operations.ingest.outcome import ChangedLines, Ingested, SourceOutcome, Tokens
from wikiagent.operations.ingest.plan.brief import Brief
from wikiagent.operations.ingest.reconcile.recorder import JudgedPair
from wikiagent.operations.ingest.reconcile.verdicts import Reconciled
from wikiagent.operations.ingest.reconcile.work_list import WorkList
from wikiagent.operations.init import Adopted, Started
from wikiagent.operations.lint.check import LintReport
from wikiagent.operations.lint.finding import Finding, Repair
from wikiagent.operations.lint.fix import Accepted, Fixed
from wikiagent.operations.log import Activity, Logged
from wikiagent.operations.memory.remember import Memories, Memory, Remembered
from wikiagent.operations.memory.wrap import Handoff, HandoffInfo, Wrapped
from wikiagent.operations.pages.merge import Merged
from wikiagent.operations.pages.move import Moved
from wikiagent.operations.pages.remove import Removed
from wikiagent.operations.pages.remove_claims import KeyOutcome
from wikiagent.operations.pages.save import Saved
from wikiagent.operations.pages.show import Backlink, Shown
from wikiagent.operations.pages.unlink import Affected
from wikiagent.operations.query.citations import Citation
from wikiagent.operations.query.embed import Embedded
from wikiagent.operations.query.hits import Hit
from wikiagent.operations.query.query import Answered, AnsweredClaim
from wikiagent.operations.query.search import SearchResults
from wikiagent.operations.query.timeline import Timeline
from wikiagent.operations.status import Status
from wikiagent.operations.sync.sync import Synced
from wikiagent.operations.undo import Undone
from wikiagent.reconcile.items import BackedClaim, OfferedPassage, WorkItem
from wikiagent.search.snippet import Snippet
from wikiagent.timeline.entry import TimelineEntry

__all__ = [
    "Accepted",
    "Activity",
    "Adopted",
    "Affected",
    "Answered",
    "AnsweredClaim",
    "Applied",
    "AppliedClaim",
    "Arrow",
    "BackedClaim",
    "Backlink",
    "BatchLine",
    "Bridge",
    "Brief",
    "ChangedLines",
    "Citation",
    "ClaimBatch",
    "ClaimInfo",
    "Claimed",
    "Conflict",
    "Conflicts",
    "Current",
    "Dispute",
    "Embedded",
    "Exported",
    "Finding",
    "Fixed",
    "Gap",
    "GapStep",
    "Gaps",
    "Gathered",
    "Handoff",
    "HandoffInfo",
    "History",
    "Hit",
    "Hub",
    "InForce",
    "Ingested",
    "JudgedPair",
    "KeyOutcome",
    "LinkGraph",
    "LintReport",
    "Logged",
    "MarkedPassage",
    "Memories",
    "Memory",
    "Merged",
    "Moved",
    "Node",
    "OfferedPassage",
    "Proposal",
    "ProposedRelation",
    "Reconciled",
    "Related",
    "Remembered",
    "Removed",
    "Repair",
    "Ruled",
    "Ruling",
    "Saved",
    "SearchResults",
    "Shape",
    "Shown",
    "Snippet",
    "SourceOutcome",
    "Started",
    "Status",
    "Synced",
    "Timeline",
    "TimelineEntry",
    "Tokens",
    "Undone",
    "Usage",
    "Waiting",
    "WorkItem",
    "WorkList",
    "Wrapped",
]
