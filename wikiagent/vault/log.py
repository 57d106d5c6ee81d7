"""The append-only log: writing, reading and verifying its entries.

An entry is a heading and one line. The line ends in a comment that holds the entry's hash, its
parents' hashes and a checksum of its heading. So each line stands alone, and a union merge may
interleave entries, or keep a heading that two branches share only once, without harm.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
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
_RECENT_CHARS = 100_000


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
    """Return every entry, oldest first. Merged and hand-kept logs are often out of order."""
    found, claimed = [], set()
    for sealed in _sealed_lines(log):
        if match := _HEADING.fullmatch(sealed.heading):
            claimed.add(sealed.heading_line)
            seal = sealed.seal
            facts = {k: v for k, v in seal.items() if k not in (*_OWN_KEYS, "bare")}
            title = unescape(match[3])
            found.append(
                LogEntry(match[1], match[2] or "", title, sealed.heading_line, seal["op"],
                      seal["actor"], sealed.detail, facts, str(seal.get("bare", "")))
            )  # fmt: skip
    for number, line in enumerate(log.split("\n"), 1):
        if number not in claimed and (match := _HEADING.fullmatch(line.rstrip())):
            found.append(LogEntry(match[1].replace("T", " "), match[2] or "", match[3], number))
    return sorted(found, key=lambda entry: (entry.time, entry.line))


def verify(log: str) -> list[LogFault]:
    """Return a fault for each entry that was edited or damaged, or whose parent was removed."""
    sealed = list(_sealed_lines(log))
    hashes = {s.seal["hash"] for s in sealed}
    sound = {s.line for s in sealed if s.seal["hash"] == _hash(s.heading, s.detail, s.seal)}
    purged = {op for s in sealed if s.line in sound for op in s.seal.get("purges", ())}
    faults = []
    for s in sealed:
        if s.line not in sound and not (s.seal["op"] in purged and not s.detail):
            faults.append(
                LogFault(s.heading_line, f"The entry of operation {s.seal['op']} was edited")
            )
        elif not hashes.issuperset(s.seal["parents"]):
            faults.append(LogFault(s.heading_line, "An entry before this one was removed"))
    read = {s.line for s in sealed}
    for number, line in enumerate(log.split("\n"), 1):
        if "<!-- wiki {" in line and number not in read:
            faults.append(LogFault(number, "This entry was damaged"))
    return faults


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


def _bare_hash(heading: str, detail: str, seal: Mapping[str, Any]) -> str:
    """Hash an entry without its links' targets, which Obsidian rewrites when a page is renamed."""
    fields = {key: value for key, value in seal.items() if key != "bare"}
    return _hash(heading, WIKILINK.sub("[[]]", detail), fields)[:8]


def _checksum(text: str, length: int) -> str:
    return sha256(text.encode()).hexdigest()[:length]
