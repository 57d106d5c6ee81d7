"""Has a model put an answer into prose, and checks each sentence against the evidence."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from wikiagent.claims.evidence import mentions
from wikiagent.claims.quotes import bare
from wikiagent.claims.state import LIVE
from wikiagent.markdown.escape import one_line, unescape
from wikiagent.models import Model, Usage
from wikiagent.operations.query.citations import Citation, format_citations
from wikiagent.operations.query.draft import AnswerDraft
from wikiagent.operations.query.found import Found
from wikiagent.operations.query.lead import LeadLine, LeadSection
from wikiagent.templates import template
from wikiagent.text.secrets import redact

_SHORTEST_QUOTE = 4
_PREFIXES = {"current": "", "history": "Not in force: ", "disputed": "Disputed: "}
_NO_ANSWER = "The model found no answer in the wiki. The nearest passages follow."


class Support(BaseModel):
    number: Annotated[int, Field(ge=1, le=999)]
    quote: Annotated[str, Field(max_length=300)]


class CitedSentence(BaseModel):
    text: Annotated[str, Field(max_length=600)]
    kind: Literal["current", "history", "disputed"]
    citations: Annotated[list[Support], Field(max_length=6)]


class Prose(BaseModel):
    statements: Annotated[list[CitedSentence], Field(max_length=8)]


def write_prose(model: Model, question: str, draft: AnswerDraft) -> tuple[AnswerDraft, Usage]:
    """Asks the model for sentences that answer the question, and adds them to the draft.

    What holds stays as the wiki's records put it, and comes first.
    """
    system = template("answer/system.md")

    def prompt(citations: list[Citation]) -> str:
        evidence = format_citations([replace(each, stated=False) for each in citations])
        values = {
            "question": question,
            "holding": f"{draft.lead}\n{draft.also}".strip() or "-",
            "evidence": evidence,
        }
        return redact(template("answer/prompt.md", **values))

    sent = list(draft.citations)
    while len(sent) > 1 and len(system) + len(prompt(sent)) > model.room:
        sent.pop()
    reply = model.ask(system, prompt(sent), Prose, check=lambda p: faults(p, sent, draft))
    if not reply.value.statements:
        found: Found = "partial" if draft.found == "answer" else draft.found
        return replace(draft, found=found).with_line(_NO_ANSWER), reply.usage

    lines = draft.lines + [
        (LeadLine(_PREFIXES[s.kind] + _plain(s.text)), sorted({c.number for c in s.citations}))
        for s in reply.value.statements
    ]
    used = sorted({number for _, numbers in lines for number in numbers} | {*draft.differs})
    new = {old: at for at, old in enumerate(used, 1)}
    citations = [replace(draft.citations[old - 1], number=new[old], stated=False) for old in used]
    lines = [(line, [new[number] for number in numbers]) for line, numbers in lines]
    differs = [new[old] for old in draft.differs]
    return replace(draft, lines=lines, citations=citations, differs=differs), reply.usage


def faults(prose: Prose, evidence: list[Citation], draft: AnswerDraft) -> list[str]:
    """Lists what is wrong with the model's sentences, in words that it can act on."""
    return [
        f"Statement {at} {fault}."
        for at, statement in enumerate(prose.statements, 1)
        for fault in (
            *_unsupported(statement, evidence),
            *_against_records(statement, draft.sections),
            *_takes_a_side(statement, draft.differs),
        )
    ]


def _unsupported(statement: CitedSentence, evidence: list[Citation]) -> Iterator[str]:
    if not statement.citations or not _plain(statement.text):
        yield "needs a text and at least one citation"
    states = set()
    for support in statement.citations:
        if not 1 <= support.number <= len(evidence):
            yield f"cites [{support.number}], and there is no such evidence"
            continue
        cited = evidence[support.number - 1]
        quote = _comparable(support.quote)
        if len(quote) < min(_SHORTEST_QUOTE, len(bare(cited.text))) or quote not in _comparable(
            cited.text
        ):
            yield f"quotes words that are not in [{support.number}]; copy a few words exactly"
        states.add(cited.state)
    if statement.kind == "current" and states and not states & {"current", "review"}:
        kind = "disputed" if "conflict" in states else "history"
        yield f"rests only on evidence that is {' or '.join(sorted(states))}, so its kind is {kind}"


def _takes_a_side(statement: CitedSentence, differs: list[int]) -> Iterator[str]:
    cited = {support.number for support in statement.citations}
    if statement.kind == "current" and cited & {*differs} and not cited >= {*differs}:
        numbers = " and ".join(f"[{number}]" for number in differs)
        yield f"takes a side where {numbers} differ; make it disputed, and give each value"


def _against_records(statement: CitedSentence, sections: list[LeadSection]) -> Iterator[str]:
    for section in sections:
        claims = [line.claim for line in section.lines if line.claim]
        live = {claim.value for claim in claims if claim.state in LIVE}
        said = {claim.value for claim in claims if mentions(statement.text, claim.value)}
        sides = {claim.value for claim in claims if claim.state == "conflict"}
        if said & sides and (statement.kind != "disputed" or sides - said):
            every = " and ".join(sorted(sides))
            yield f"takes a side on {claims[0].key}; make it disputed, and give both {every}"
        elif said and not said & live and statement.kind == "current":
            yield f"states {' and '.join(sorted(said))} as current, which {claims[0].key} is not"


def _comparable(text: str) -> str:
    return bare(unescape(re.sub(r"(?m)^\s*>", "", text))).casefold()


def _plain(text: str) -> str:
    """Removes the model's own `[1]` marks, so that only checked ones look like citations."""
    return one_line(re.sub(r" ?\[\d+(?:, ?\d+)*\]", "", text), 600)
