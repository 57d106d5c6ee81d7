"""The append-only log: writing, reading and verifying its entries.

An entry is a heading and one line. The line ends in a comment that holds the entry's hash, its
parents' hashes and a checksum of its heading. So each line stands alone, and a union merge may
interleave entries, or keep a heading that two branches share only once, without harm.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from wikiagent.errors import WikiError
from wikiagent.markdown.escape import inline, unescape
from wikiagent.markdown.links import WIKILINK
from wikiagent.vault import disk, journal

_DATE = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?"
# Ours, and the other shapes that logs come in: a bare date in a heading, or a list item.
_HEADING = re.compile(rf"(?:#{{2,3}}|[-*]) \[?({_DATE})\]?[\s:|—–-]*(?:([\w-]+) \| ?)?(.*)")
_TRAILER = re.compile(r"(.*?) ?<!-- wiki (\{[^<>]*\}) -->")
_ONLY_LINKS = re.compile(r": \[\[\]\](?:, \[\[\]\])*(?: and \d+ more)?")
_RECENT_CHARS = 100_000

WHOLE_LOG = "all"
"""As an entry's `lost`: the log was gone when this entry was written."""


@dataclass(frozen=True)
class LogEntry:
    time: str
    verb: str
    title: str
    line: int
    op: str | None = None
    """None for an entry that a person or another tool wrote."""
    actor: str | None = None
    detail: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the operation wanted remembered, such as `undoes`."""
    bare_hash: str = ""
    """The hash of all but its links. The first release wrote none."""


class LogFault(NamedTuple):
    line: int
    message: str


class CheckedEntry(NamedTuple):
    """An entry of ours, and what its hashes say of it."""

    line: int
    op: str
    title: str
    detail: str
    bare_hash: str
    is_sound: bool
    may_be_relinked: bool
    """Whether, as far as can be told, nothing but the targets of its links has changed."""
    fits: Callable[[str], bool]
    """Tells whether the entry would be sound with this detail."""


class _SealedLine(NamedTuple):
    line: int
    heading: str
    heading_line: int
    detail: str
    seal: dict[str, Any]


def new_entry(
    log: str,
    *,
    time: datetime,
    verb: str,
    title: str,
    op: str,
    actor: str,
    detail: str,
    facts: Mapping[str, Any],
) -> str:
    """Return the text to append to `log`. `detail` is Markdown; `title` is any text."""
    heading = f"## [{time:%Y-%m-%d %H:%M}] {verb} | {inline(title)}".rstrip()
    detail = " ".join(detail.split())
    seal = {"op": op, "actor": actor, **facts, "head": _checksum(heading, 6), "parents": _tips(log)}
    # `_tips` of the first release reads the hash just after the parents.
    parents = seal.pop("parents")
    seal["bare"] = _bare_hash(heading, detail, seal | {"parents": parents})
    seal["parents"] = parents
    seal["hash"] = _hash(heading, detail, seal)
    gap = "\n" if log.endswith("\n") else "\n\n"
    text = f"{gap}{heading}\n{_line(detail, seal)}\n"
    return text.replace("\n", "\r\n") if "\r\n" in log[:4096] else text


def entries(log: str) -> list[LogEntry]:
    """Return every entry, oldest first. Merged and hand-kept logs are often out of order.

    An entry comes after its parents whatever its time, since a clock can step back.
    """
    found, claimed = [], set()
    ranks: dict[str, str] = {}
    rank = ""
    for sealed in _sealed_lines(log):
        if match := _HEADING.fullmatch(sealed.heading):
            claimed.add(sealed.heading_line)
            seal = sealed.seal
            facts = {k: v for k, v in seal.items() if k not in (*_OWN_KEYS, "bare")}
            title = unescape(match[3])
            # Where a parent is gone, the entry above stands in for it.
            rank = max([match[1], *(ranks.get(parent, rank) for parent in seal["parents"])])
            ranks[seal["hash"]] = rank
            entry = LogEntry(
                match[1], match[2] or "", title, sealed.heading_line, seal["op"], seal["actor"],
                sealed.detail, facts, str(seal.get("bare", "")),
            )  # fmt: skip
            found.append((rank, sealed.line, entry))
    for number, line in enumerate(log.split("\n"), 1):
        if number not in claimed and (match := _HEADING.fullmatch(line.rstrip())):
            time = match[1].replace("T", " ")
            found.append((time, number, LogEntry(time, match[2] or "", match[3], number)))
    return [entry for *_, entry in sorted(found, key=lambda each: each[:2])]


def verify(log: str, relinked: Collection[int] = (), reverted: str = "") -> list[LogFault]:
    """Return a fault for each entry that was edited or damaged, or whose parent was removed.

    `relinked` are the lines of entries that count as sound, though their links have changed.
    `reverted` is the text of entries that were taken out on purpose.
    """
    sealed = list(_sealed_lines(log))
    hashes = {s.seal["hash"] for s in (*sealed, *_sealed_lines(reverted))}
    sound = {s.line for s in sealed if _fits(s, s.detail)}
    sound.update(relinked)
    ops = {s.seal["op"] for s in sealed}
    purged = {op for s in sealed if s.line in sound for op in s.seal.get("purges", ())}
    faults = []
    for s in sealed:
        if s.line not in sound and not (s.seal["op"] in purged and not s.detail):
            faults.append(
                LogFault(s.heading_line, f"The entry of operation {s.seal['op']} was edited")
            )
        elif not hashes.issuperset(s.seal["parents"]):
            faults.append(LogFault(s.heading_line, "An entry before this one was removed"))
        elif s.seal.get("lost") == WHOLE_LOG and s is sealed[0]:
            faults.append(LogFault(s.heading_line, "All the entries before this one were removed"))
        elif isinstance(op := s.seal.get("lost"), str) and op != WHOLE_LOG and op not in ops:
            faults.append(LogFault(s.heading_line, f"The entry before this one, {op}, was removed"))
    read = {s.line for s in sealed}
    for number, line in enumerate(log.split("\n"), 1):
        if "<!-- wiki {" in line and number not in read:
            faults.append(LogFault(number, "This entry was damaged"))
    return faults


def checked_entries(log: str) -> Iterator[CheckedEntry]:
    """Yield our entries in the order of their lines."""
    for s in _sealed_lines(log):
        seal, match = s.seal, _HEADING.fullmatch(s.heading)
        fits, bare = partial(_fits, s), str(seal.get("bare", ""))
        if bare:
            intact = bare == _bare_hash(s.heading, s.detail, seal)
        else:
            words = WIKILINK.sub("[[]]", s.detail).removeprefix(f"By {inline(seal['actor'])}")
            intact = bool(_ONLY_LINKS.fullmatch(words)) and _checksum(s.heading, 6) == seal["head"]
        title = unescape(match[3]) if match else ""
        yield CheckedEntry(s.line, seal["op"], title, s.detail, bare, fits(s.detail), intact, fits)


def lost_entries(root: Path, log: str, witness: str) -> str | None:
    """Return `WHOLE_LOG`, or the id of the last operation if only the end is gone, or None.

    `witness` is a generated page, which shows that wiki has written here, and so has logged.
    """
    if "<!-- wiki {" in log:
        return lost_last_entry(root, log)
    with suppress(OSError, WikiError):
        if disk.read(root, journal.HEAD) or b"<!-- wiki:" in (disk.read(root, witness) or b""):
            return WHOLE_LOG
    return None


def lost_last_entry(root: Path, log: str) -> str | None:
    """Return the last operation's id, if its entry is gone but what it wrote is still there.

    No hash can show that the end was cut off. The second condition tells that from a checkout of an
    older commit.
    """
    try:
        op, path, sha = json.loads(disk.read(root, journal.HEAD) or b"")
        disk.check_target(root, path)
        if f'"op":"{op}"' not in log and disk.digest(disk.read(root, path)) == sha:
            return str(op)
    except (ValueError, TypeError, AttributeError, OSError, WikiError):
        pass
    return None


def redact(log: str, ops: Collection[str]) -> str:
    """Return the log with these entries' words blanked.

    The purge's own entry must list them under `purges`, or `verify` reports them as edited.
    """
    lines = log.split("\n")
    for s in _sealed_lines(log):
        if s.seal["op"] in ops and (match := _HEADING.fullmatch(s.heading)):
            end = "\r" if lines[s.line - 1].endswith("\r") else ""
            heading = f"## [{match[1]}] {match[2]} | (purged)"
            seal = {k: s.seal[k] for k in _OWN_KEYS} | {"head": _checksum(heading, 6)}
            lines[s.heading_line - 1] = heading + end
            lines[s.line - 1] = _line("", seal) + end
    return "\n".join(lines)


_OWN_KEYS = ("op", "actor", "head", "parents", "hash")


def _sealed_lines(log: str) -> Iterator[_SealedLine]:
    headings: dict[str, tuple[str, int]] = {}
    nearest = ("", 1)
    for number, line in enumerate(log.split("\n"), 1):
        if line.startswith("## ["):
            nearest = (line.rstrip(), number)
            headings[_checksum(nearest[0], 6)] = nearest
        elif "<!-- wiki {" in line:
            match = _TRAILER.fullmatch(line.rstrip())
            if match and (seal := _parse_seal(match[2])):
                yield _SealedLine(number, *headings.get(seal["head"], nearest), match[1], seal)


def _parse_seal(text: str) -> dict[str, Any] | None:
    try:
        seal: dict[str, Any] = json.loads(text)
        words = [seal["op"], seal["actor"], seal["head"], seal["hash"]]
        words += [*seal["parents"], *seal.get("purges", [])]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return seal if all(isinstance(word, str) for word in words) else None


def _tips(log: str) -> list[str]:
    """Return the recent hashes that no entry follows: one, or after a merge one per branch."""
    recent = log[max(0, log.rfind("<!-- wiki {") - _RECENT_CHARS) :]
    pairs = re.findall(r'"parents":\[([^\]]*)\],"hash":"(\w+)"\} -->', recent)
    parents = set(re.findall(r"\w+", " ".join(named for named, _ in pairs)))
    return sorted({own for _, own in pairs} - parents)


def _line(detail: str, seal: Mapping[str, Any]) -> str:
    text = json.dumps(seal, ensure_ascii=False, separators=(",", ":"))
    text = text.replace("<", "\\u003c").replace(">", "\\u003e")
    return f"{detail} <!-- wiki {text} -->".lstrip()


def _hash(heading: str, detail: str, seal: Mapping[str, Any]) -> str:
    fields = {key: value for key, value in seal.items() if key != "hash"}
    return _checksum(json.dumps([heading, detail, fields], sort_keys=True), 12)


def _fits(sealed: _SealedLine, detail: str) -> bool:
    return bool(sealed.seal["hash"] == _hash(sealed.heading, detail, sealed.seal))


def _bare_hash(heading: str, detail: str, seal: Mapping[str, Any]) -> str:
    """Hash an entry without its links' targets, which Obsidian rewrites when a page is renamed."""
    fields = {key: value for key, value in seal.items() if key != "bare"}
    return _hash(heading, WIKILINK.sub("[[]]", detail), fields)[:8]


def _checksum(text: str, length: int) -> str:
    return sha256(text.encode()).hexdigest()[:length]
