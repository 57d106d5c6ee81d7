"""Sets what holds for many keys side by side, as a Markdown table that cites its sources."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from wikiagent.catalog.view import View
from wikiagent.claims import keys
from wikiagent.claims.guards import where
from wikiagent.claims.report import ClaimInfo, Current
from wikiagent.markdown.escape import inline, one_line
from wikiagent.vault.names import stem


def matches(key: str, pattern: str) -> bool:
    """Return whether a key fits a pattern, in which `*` stands for any text."""
    return fnmatchcase(keys.identity(key), keys.identity(pattern).replace("?", "[?]"))


def cited_table(view: View, answers: Sequence[Current]) -> str:
    """Return a row for each subject, and a column for each last part of a key."""
    rows: dict[str, dict[str, str]] = {}
    for answer in answers:
        subject, _, attribute = answer.key.rpartition("/")
        row = rows.setdefault(where(subject or attribute, answer.scope), {})
        row[attribute.lower() if subject else "value"] = _cell(view, answer)
    columns = sorted({name for row in rows.values() for name in row})
    lines = [["Subject", *map(inline, columns)], ["---"] * (len(columns) + 1)]
    lines += [[inline(name), *(row.get(c, "") for c in columns)] for name, row in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _cell(view: View, answer: Current) -> str:
    if answer.state == "conflict":
        sides = (_cited(view, claim.value, [claim]) for claim in answer.claims)
        return "**Disputed:** " + " against ".join(sides)
    if answer.state == "broken":
        return "**Broken:** see `wiki lint`"
    doubted = " **Needs review**" if any(claim.doubts for claim in answer.claims) else ""
    return _cited(view, answer.value or "", answer.claims) + doubted


def _cited(view: View, value: str, claims: Sequence[ClaimInfo]) -> str:
    places = [
        _link(view, source) + (f", line {claim.line}" if claim.line and not number else "")
        for claim in claims
        for number, source in enumerate(claim.sources)
    ]
    text = inline(one_line(value, 300))
    return f"{text} ({'; '.join(dict.fromkeys(places))})" if places else text


def _link(view: View, path: str) -> str:
    """Return a link with no label, whose bar would end the cell."""
    return f"[[{stem(path) if view.resolve(stem(path)) == path else path.removesuffix('.md')}]]"
