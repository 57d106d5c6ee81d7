"""A record as a page: reading its properties, and writing it for a person to read."""

import re
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

from wikiagent.claims import times
from wikiagent.claims.keys import tidy
from wikiagent.claims.record import Action, Claim, Record, Unreadable, Verdict
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.links import parse_link
from wikiagent.vault.names import legal_name
from wikiagent.vault.settings import CLAIM_TYPES

ACTIONS: tuple[Action, ...] = ("accepts", "rejects", "retracts")
RELATIONS = ("supersedes", "contradicts", "depends_on")
MIRRORS = ("status", "superseded_by", "contradicted_by")
RECORD_NAME = re.compile(r".+-[a-hjkmnp-tv-z][0-9a-hjkmnp-tv-z]{7}")
"""The file names that `name_of` gives."""

Properties = Mapping[str, Any]

_MERGE = re.compile(
    r"^<{7} .*\n(?P<ours>(?:.*\n)*?)(?:\|{7}.*\n(?:.*\n)*?)?"
    r"={7}\r?\n(?P<theirs>(?:.*\n)*?)>{7} .*\n",
    re.MULTILINE,
)
_ID_IN_NAME = re.compile(r"(?:^|[-/ ])([a-z][a-z0-9]{7})(?:\.md)?$")


def text(meta: Properties, name: str) -> str:
    """Return a property that should be one piece of text, or "" if it is anything else."""
    if isinstance(value := meta.get(name), str):
        return value
    values = strings(value)
    return values[0] if len(values) == 1 else ""


def id_of(path: str, meta: Properties) -> str:
    """Return a record's id. A hand-written page may have none, so one is made from its path."""
    return text(meta, "id").strip() or "h" + sha256(path.encode()).hexdigest()[:7]


def target_of(value: str) -> str:
    """The file that a property's link names. A bare name is taken as it is."""
    link = parse_link(value)
    return link.target if link else value.strip()


def ids_in(value: str) -> list[str]:
    """What may be an id in a link's own text."""
    link = parse_link(value)
    names = [link.target, link.label or ""] if link else [value.strip()]
    return [match[1] for name in names if (match := _ID_IN_NAME.search(name))]


def read(path: str, meta: Properties, identify: Callable[[str], str]) -> Record:
    """The record on a page. `identify` gives the id that a link means."""
    try:
        if text(meta, "type") == "verdict":
            return _verdict(path, meta, identify)
        return _claim(path, meta, identify)
    except WikiError as error:
        key, scope = text(meta, "key"), text(meta, "scope")
        return Unreadable(path, error.message, id_of(path, meta), key, scope)


def name_of(key: str, id: str) -> str:
    """Return a record's file name. The id makes it unique, so no other link leads to it."""
    return f"{legal_name(key[:60].replace('/', ' '), 'slug')}-{id}"


def unmerged(page: str) -> str | None:
    """Resolve git's conflict markers in a page if only its mirrors differ, else return None."""
    ours, theirs = (_MERGE.sub(rf"\g<{side}>", page) for side in ("ours", "theirs"))
    first, second = frontmatter.read(ours), frontmatter.read(theirs)
    blank = dict.fromkeys(MIRRORS)
    agree = first.data | blank == second.data | blank
    same_prose = ours[first.body_start :] == theirs[second.body_start :]
    return ours if first.data and agree and same_prose else None


def statement(key: str, scope: str, value: str) -> str:
    return f"{key}{f' in {scope}' if scope else ''} is {' '.join(value.split())}"


def claim_properties(
    claim: Claim, to_id: Callable[[str], str], to_page: Callable[[str], str]
) -> dict[str, Any]:
    """What a claim's page must say, apart from its mirrors. The functions make links."""
    return {
        "id": claim.id,
        "key": claim.key,
        "value": literal(claim.value),
        "question": literal(claim.question) or None,
        "set": claim.is_set or None,
        "read_as": " ".join(claim.read_as) or None,
        "scope": claim.scope or None,
        "valid_from": claim.valid_from and times.written(claim.valid_from, claim.periods),
        "valid_until": claim.valid_until and times.written(claim.valid_until, claim.periods),
        "since": claim.since,
        "recorded": claim.recorded,
        "by": literal(claim.by),
        "said_by": literal(claim.said_by) or None,
        **{name: [to_id(i) for i in getattr(claim, name)] or None for name in RELATIONS},
        "proposed": claim.proposed or None,
        "basis": claim.basis or None,
        "about": [to_page(path) for path in claim.about],
        "sources": [to_page(path) for path in claim.sources],
        "quote": literal(claim.quote) or None,
        "source_sha256": claim.source_sha256 or None,
        "reason": literal(claim.reason) or None,
        "seal": claim.meaning,
    }


def verdict_properties(verdict: Verdict, link: str) -> dict[str, Any]:
    return {
        "id": verdict.id,
        "key": verdict.key or None,
        "scope": verdict.scope or None,
        verdict.action: [link],
        "restore": verdict.restore or None,
        "recorded": verdict.recorded,
        "by": literal(verdict.by),
        "reason": literal(verdict.reason) or None,
        "seal": verdict.meaning,
    }


def literal(value: str) -> str:
    """Escape a value that is wholly a link, which Obsidian would otherwise take for one."""
    return "\\" + value if _is_link(value) else value


def typed(meta: Properties, name: str) -> str:
    """Return a property that `literal` wrote, as it was typed."""
    value = text(meta, name)
    return value[1:] if value.startswith("\\") and _is_link(value) else value


def _is_link(value: str) -> bool:
    return "[" in value and parse_link(value.lstrip("\\")) is not None


def _claim(path: str, meta: Properties, identify: Callable[[str], str]) -> Claim:
    seal, kind = text(meta, "seal"), text(meta, "type")
    _require(meta, "key", "value", *(("id", "recorded") if seal else ()))
    try:
        start, end = times.interval(text(meta, "valid_from"), text(meta, "valid_until"))
    except WikiError as error:
        raise WikiError(error.code, f"has dates that cannot be used. {error.message}") from None
    ids = {name: tuple(map(identify, strings(meta.get(name)))) for name in RELATIONS}
    return Claim(
        id=id_of(path, meta),
        path=path,
        type=kind if kind in CLAIM_TYPES else "fact",
        key=tidy(text(meta, "key")),
        scope=tidy(text(meta, "scope")),
        value=typed(meta, "value"),
        # A hand-written page is not recorded yet, and comes after all that is.
        recorded=(_moment(meta, "recorded") if seal else None) or times.FOREVER,
        by=typed(meta, "by"),
        valid_from=start,
        valid_until=end,
        periods=times.periods(text(meta, "valid_from"), text(meta, "valid_until")),
        since=_moment(meta, "since"),
        supersedes=ids["supersedes"],
        contradicts=ids["contradicts"],
        depends_on=ids["depends_on"],
        proposed=_flag(meta, "proposed"),
        basis=text(meta, "basis"),
        sources=tuple(map(target_of, strings(meta.get("sources")))),
        about=tuple(map(target_of, strings(meta.get("about")))),
        quote=typed(meta, "quote"),
        source_sha256=text(meta, "source_sha256"),
        reason=typed(meta, "reason"),
        seal=seal,
        said_by=typed(meta, "said_by"),
        question=typed(meta, "question"),
        is_set=_flag(meta, "set"),
        read_as=tuple(" ".join(strings(meta.get("read_as"))).split()),
    )


def _verdict(path: str, meta: Properties, identify: Callable[[str], str]) -> Verdict:
    _require(meta, "id", "recorded", "seal")
    action = next((action for action in ACTIONS if meta.get(action)), ACTIONS[0])
    _require(meta, action)
    verdict = Verdict(
        id=id_of(path, meta),
        path=path,
        action=action,
        target=identify(text(meta, action)),
        recorded=_moment(meta, "recorded") or "",
        key=tidy(text(meta, "key")),
        scope=tidy(text(meta, "scope")),
        by=typed(meta, "by"),
        restore=_flag(meta, "restore"),
        reason=typed(meta, "reason"),
        seal=text(meta, "seal"),
    )
    if verdict.seal != verdict.meaning:
        problem = "was edited by hand, or names a record that is gone; restore it or delete it"
        raise WikiError("bad-record", problem)
    return verdict


def _require(meta: Properties, *names: str) -> None:
    for name in names:
        if not text(meta, name).strip():
            raise WikiError("bad-record", f"needs one piece of text as its `{name}`; put it back")


def _moment(meta: Properties, name: str) -> str | None:
    value = text(meta, name)
    try:
        return times.start_of(value) if value else None
    except WikiError:
        problem = f"has {value[:40]!r} as `{name}`, which is not a time; put the time back"
        raise WikiError("bad-record", problem) from None


def _flag(meta: Properties, name: str) -> bool:
    return text(meta, name).lower() in ("true", "yes")
