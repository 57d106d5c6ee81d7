"""`wiki mcp`: a small set of tools over `Wiki`, for one vault and one actor.

No tool reads a file outside the vault or fetches a URL: a client gains the wiki and nothing else.
"""

import inspect
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from wikiagent import __version__
from wikiagent.api import Wiki
from wikiagent.claims.report import Conflict, Current
from wikiagent.errors import WikiError
from wikiagent.operations.claims.claim import Claimed
from wikiagent.operations.claims.current import Conflicts, History, InForce
from wikiagent.operations.gaps.gap import Gaps
from wikiagent.operations.ingest.apply import Applied
from wikiagent.operations.ingest.outcome import Ingested
from wikiagent.operations.ingest.plan.brief import for_tools
from wikiagent.operations.ingest.reconcile.verdicts import Reconciled
from wikiagent.operations.ingest.reconcile.work_list import WorkList, instructions
from wikiagent.operations.lint.check import LintReport
from wikiagent.operations.memory.remember import Memories, Remembered
from wikiagent.operations.pages.save import Saved
from wikiagent.operations.pages.show import Shown
from wikiagent.operations.query.citations import Citation
from wikiagent.operations.query.draft import Basis
from wikiagent.operations.query.found import Found
from wikiagent.operations.query.query import AnsweredClaim
from wikiagent.operations.query.search import SearchResults
from wikiagent.operations.query.timeline import Timeline
from wikiagent.operations.status import Status
from wikiagent.templates import template
from wikiagent.text.typos import close_matches
from wikiagent.vault import Vault

READING = (
    "query",
    "search",
    "timeline",
    "show",
    "status",
    "current",
    "history",
    "conflicts",
    "compare",
    "reconcile",
    "lint",
    "gaps",
    "memories",
)
WRITING = ("claim", "resolve", "save", "ingest", "apply", "judge", "remember")

_FINDINGS = 100
_BRIEF_CHARS = 28_000


@dataclass(frozen=True)
class QueryReply:
    """A query's result, without what only saving it or a model's prose would fill in."""

    answer: str
    citations: list[Citation]
    claims: list[AnsweredClaim]
    conflicts: list[Conflict]
    notices: list[str]
    found: Found
    basis: Basis | None
    differs: list[list[int]]


@dataclass(frozen=True)
class ShowReply(Shown):
    """A page, or as much of its text as was asked for."""

    total_chars: int
    next_offset: int | None
    """Where the rest starts, if there is more."""


class _StrictServer(MCPServer):
    """Describes each tool's parameters, and refuses any other, which the SDK would drop."""

    async def list_tools(self) -> list[Tool]:
        prose = tomllib.loads(template("agents/mcp-tools.toml"))
        tools = await super().list_tools()
        for tool in tools:
            tool.title = prose[tool.name]["title"]
            meanings = prose["shared"] | prose[tool.name].get("parameters", {})
            described = {
                name: schema | {"description": meanings[name]}
                for name, schema in tool.input_schema["properties"].items()
            }
            tool.input_schema |= {"properties": described, "additionalProperties": False}
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if name in (*READING, *WRITING):
            known = list(inspect.signature(getattr(_Tools, name)).parameters)[1:]
            for unknown in (given for given in arguments if given not in known):
                near = "".join(f" Did you mean {n}?" for n in close_matches(unknown, known, 1))
                raise ToolError(
                    f"usage: {name} has no argument {unknown[:100]!r}, so nothing was done.{near} "
                    f"It takes {', '.join(known) or 'none'}."
                )
        return await super().call_tool(name, arguments, context)


def server(root: Path, actor: str | None) -> MCPServer:
    """Return the MCP server for a vault and an actor."""
    tools = _Tools(Wiki(root, Vault(root, actor).actor))
    mcp = _StrictServer(
        "wiki", instructions=template("agents/mcp.md"), version=__version__, log_level="WARNING"
    )
    for name in (*READING, *WRITING):
        tool = getattr(tools, name)
        hints = ToolAnnotations(
            read_only_hint=name in READING, destructive_hint=False, open_world_hint=False
        )
        mcp.add_tool(_with_tool_errors(tool), description=inspect.getdoc(tool), annotations=hints)
    return mcp


def _with_tool_errors(tool: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a tool so that it raises `ToolError`, the only error whose message the SDK shows."""

    @wraps(tool)
    def call(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except WikiError as error:
            raise ToolError(f"{error.code}: {error.message}") from None

    return call


class _Tools:
    """The tools. Each method's docstring is the description that the client's model reads."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    def query(
        self, question: str, scope: str | None = None, budget: int = 1500, as_of: str | None = None
    ) -> QueryReply:
        """Answer a question: what holds now, what it replaced, what is disputed, and the best
        passages with their dates, paths and lines. Start here. Mind `found`, and `basis`: the
        latest statement is not a recorded decision. `budget` is in tokens."""
        found = self._wiki.query(question, scope=scope, budget=budget, as_of=as_of)
        return QueryReply(
            found.answer,
            found.citations,
            found.claims,
            found.conflicts,
            found.notices,
            found.found,
            found.basis,
            found.differs,
        )

    def search(self, text: str, scope: str | None = None, limit: int = 10) -> SearchResults:
        """Find pages and sources by their words. Mind each result's `state`."""
        return self._wiki.search(text, scope=scope, limit=limit)

    def timeline(
        self, subject: str = "", since: str | None = None, scope: str | None = None
    ) -> Timeline:
        """The dated statements and claims about a subject, oldest first. With no subject, what
        was learned, replaced and disputed `since` a date. A later statement is no decision."""
        return self._wiki.timeline(subject, since=since, scope=scope)

    def show(self, page: str, offset: int = 0, limit: int | None = None) -> ShowReply:
        """Read a page, with the pages that link to it. A page can be very long, so read it in
        parts: pass `limit` 20000, and for the next part also `next_offset` as `offset`."""
        if offset < 0 or (limit is not None and limit < 1):
            raise WikiError("usage", "offset must be at least 0, and limit at least 1.")
        shown = self._wiki.show(page)
        total = len(shown.text)
        if offset > total:
            raise WikiError("usage", f"{shown.path} has only {total} characters.")
        end = total if limit is None else offset + limit
        if end < total:
            # At a line's end, unless that would leave less than half.
            end = shown.text.rfind("\n", (offset + end) // 2, end) + 1 or end
        fields: dict[str, Any] = vars(shown) | {"text": shown.text[offset:end]}
        return ShowReply(**fields, total_chars=total, next_offset=end if end < total else None)

    def status(self) -> Status:
        """Count the pages, and list recent activity and what waits for the user."""
        return self._wiki.status()

    def current(self, key: str, scope: str = "", as_of: str | None = None) -> Current:
        """What holds for a key such as app/database, now or `as_of` a date. Gives the claims' ids,
        and the token that `claim` takes as `expect`."""
        return self._wiki.current(key, scope=scope, as_of=as_of)

    def history(self, key: str, scope: str | None = None) -> History:
        """Every claim about a key, oldest first, with reasons and sources."""
        return self._wiki.history(key, scope=scope)

    def conflicts(self) -> Conflicts:
        """The open conflicts, each with both sides."""
        return self._wiki.conflicts()

    def gaps(self, limit: int = 10) -> Gaps:
        """What to do next: unread sources, pages that are behind, subjects with no page."""
        return self._wiki.gaps(limit=limit)

    def compare(self, pattern: str, scope: str | None = None) -> InForce:
        """What holds for every key that fits a pattern, also as a cited Markdown table."""
        return self._wiki.in_force(pattern, scope=scope)

    def reconcile(
        self,
        source: str | None = None,
        question: str | None = None,
        scope: str | None = None,
        limit: int = 5,
    ) -> WorkList:
        """List passages that may replace or contradict others. Call it after `ingest`, or when
        an answer shows later or differing statements. Then give your verdicts to `judge`."""
        work = self._wiki.reconcile(source, question=question, scope=scope, limit=limit)
        how = instructions("reconcile/by-tool.md") if work.items else ""
        return replace(work, instructions=how)

    def judge(self, verdicts: list[dict[str, Any]]) -> Reconciled:
        """Record verdicts on `reconcile`'s items, as claims or dismissals. If they have faults,
        nothing is written and all are listed. To replace a claim in force is only a proposal."""
        return self._wiki.judge({"verdicts": verdicts})

    def lint(self, rule: str | None = None) -> LintReport:
        """Find broken links, contradictions and decay. Lists the first 100 findings, errors
        first; name a `rule` for only its own."""
        report = self._wiki.lint(rules=[rule] if rule else ())
        del report.findings[_FINDINGS:]
        return report

    def memories(self) -> Memories:
        """The user's preferences, rules for your manner, and habits. Ask about `disputed` keys."""
        return self._wiki.memories()

    def claim(
        self,
        key: str,
        value: str = "",
        decision: bool = False,
        reason: str = "",
        scope: str = "",
        source: str | None = None,
        quote: str = "",
        supersedes: list[str] | None = None,
        expect: str | None = None,
        proposed: bool = False,
        valid_from: str | None = None,
        valid_until: str | None = None,
        was: str | None = None,
        corrects: bool = False,
        add: list[str] | None = None,
        drop: list[str] | None = None,
        said_by: str = "",
        about: list[str] | None = None,
    ) -> Claimed:
        """Record a decision, or a fact that may change. Reuse the key that asks the same question.

        If the user or the source says that it changed, pass the old value as `was`, with
        `corrects` if that was never true. Otherwise a different value opens a conflict; `said_by`
        names whose word it is. For a list, pass `add` or `drop` and no value. `source` is a
        source's page in the wiki, `quote` its exact words, and `about` pages that it concerns. A
        `proposed` claim has no effect until a person accepts it. Tell the user of any `dependants`
        in the result: they rested on the old value.
        """
        return self._wiki.claim(
            key,
            value,
            decision=decision,
            reason=reason,
            scope=scope,
            source=None if source is None else self._wiki.root / self._wiki.show(source).path,
            quote=quote,
            supersedes=supersedes or (),
            expect=expect,
            proposed=proposed,
            valid_from=valid_from,
            valid_until=valid_until,
            was=was,
            corrects=corrects,
            add=add or (),
            drop=drop or (),
            said_by=said_by,
            about=about or (),
        )

    def resolve(self, key: str, keep: str, reason: str, scope: str | None = None) -> Claimed:
        """Settle a conflict in favour of the claim whose id is `keep`. Only on the user's word."""
        return self._wiki.resolve(key, keep=keep, reason=reason, scope=scope)

    def save(
        self,
        text: str,
        to: str,
        type: str | None = None,
        section: str | None = None,
        summary: str | None = None,
        scope: str | None = None,
        replace: bool = False,
    ) -> Saved:
        """Add Markdown to the page `to`, made if need be. Search first, to avoid a twin. `type`
        is entity, concept, topic, analysis or project. Link pages as [[Name]]."""
        return self._wiki.save(
            text, to=to, type=type, section=section, summary=summary, scope=scope, replace=replace
        )

    def ingest(
        self,
        text: str,
        title: str,
        scope: str | None = None,
        brief: bool = False,
        part: int = 1,
        date: str | None = None,
    ) -> Ingested:
        """Keep a document's text, word for word, as a source that claims can quote, and link it
        into the pages that it names. To write those pages yourself, pass `brief`, make the plan
        that the result's brief describes, and give it to `apply`. A long brief has parts.
        `date` is when it was written, if the text does not say."""
        data = text.encode(errors="replace")
        options: dict[str, Any] = {"brief": True, "part": part, "size": _BRIEF_CHARS}
        ingested = self._wiki.ingest(
            data, title=title, scope=scope, date=date, **(options if brief else {})
        )
        for failed in (source for source in ingested.sources if source.error):
            raise WikiError(failed.code or "failed", failed.error or "")
        return replace(ingested, brief=for_tools(ingested.brief)) if ingested.brief else ingested

    def apply(self, plan: dict[str, Any]) -> Applied:
        """Check a plan that was made from a brief, and write its pages and claims. If it has
        faults, nothing is written and all of them are listed."""
        return self._wiki.apply(plan)

    def remember(
        self, key: str, text: str, kind: Literal["preference", "manner", "profile"] = "preference"
    ) -> Remembered:
        """Keep a stated `preference`, a rule of `manner` from the user's feedback, or a habit that
        you saw for the `profile`, which counts once seen twice. Never guess at character."""
        return self._wiki.remember(key, text, kind=kind)
