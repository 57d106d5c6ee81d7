"""Holds a direct edit to the access matrix. The page counts as it is and as it would be."""

import re
from bisect import bisect
from collections import Counter
from typing import Any

from wikiagent.agents.hooks.call import Call
from wikiagent.agents.hooks.files import Files
from wikiagent.catalog.parse import Parsed, load, parse
from wikiagent.markdown import frontmatter
from wikiagent.templates import template
from wikiagent.text.encoding import decode
from wikiagent.vault import Vault, access, disk
from wikiagent.vault.access import Level, Rights, Subject
from wikiagent.vault.layout import SCHEMA_FILES
from wikiagent.vault.names import folded

_TWO_PARAGRAPHS = re.compile(r"(?s)(?>.*?\n\n+){2}")


def objection(call: Call, path: str) -> str:
    """Most edits of a page are settled by that page. The rest are drafted like any other change."""
    vault = call.vault()
    rights = access.rights(vault.settings, vault.actor)
    if not rights:
        return ""
    kind = vault.layout.kind(path)
    if kind in ("index", "mirror") and not rights.unrestricted:
        return template("agents/hooks/generated.md", path=path)
    setup = path.startswith(".") or path.lower() in map(str.lower, SCHEMA_FILES)
    if kind == "page" and not setup:
        verdict = _by_the_page(call, vault, rights, path)
        if verdict is not None:
            return verdict
    from wikiagent.operations.retry import operation

    return operation(_by_a_draft)(call, path)


def _by_the_page(call: Call, vault: Vault, rights: Rights, path: str) -> str | None:
    """None if the answer depends on other pages."""
    data = disk.read(vault.root, path)
    old = decode(data or b"").replace("\r\n", "\n")
    new = _edited(old, call.given["tool_input"])
    after = parse(vault.settings, path, new.encode(errors="replace"), disk.UNSETTLED, None)
    before = after if data is None else parse(vault.settings, path, data, disk.UNSETTLED, None)
    level = min(rights.level(_subject(side)) for side in (before, after))
    if level == Level.PROPOSE and data is None:
        proposed = frontmatter.read(new).data.get("proposed") == "true"
        level = Level.WRITE if proposed else level
    if level < Level.WRITE:
        name = "propose" if level == Level.PROPOSE else "denied"
        return template(f"agents/hooks/{name}.md", actor=vault.actor, path=path)
    if data is None:
        return ""

    hidden = _hidden(call)
    if hidden is None or f"\0{folded(path)}\0" in hidden:
        return None
    if rights.everywhere and not hidden.strip("\0"):
        return ""
    files = Files(call.root, call.state)
    for target in _affected(old, new, before, after):
        if dest := files.resolve(target, path):
            if f"\0{folded(dest)}\0" in hidden:
                return None
            # It may have been restricted by hand since the last write.
            fresh = not rights.everywhere and vault.layout.kind(dest) == "page"
            if fresh and not rights.level(_subject(load(vault.root, vault.settings, dest, None))):
                return None
    return ""


def _hidden(call: Call) -> str | None:
    """What was hidden from the actor after the last operation, whoever made it."""
    if not call.holds(glance := call.glance()):
        from wikiagent.operations.retry import operation
        from wikiagent.write.hook_cache import take_at

        operation(take_at)(call.root, call.actor, call.state)
        glance = call.glance()
    return glance.get("hidden")


def _affected(old: str, new: str, before: Parsed, after: Parsed) -> set[str]:
    """The targets of the links that could make a line which the edit changes a withheld one."""
    start = _shared(old, new)
    end = len(old) - _shared(old[start:][::-1], new[start:][::-1])
    links = [(line, target) for _, line, target, *_ in before.links]
    # A summary is withheld for a link anywhere in the page.
    if (head := frontmatter.bounds(old)) and start < head[2]:
        return {target for _, target in links}
    # A paragraph goes whole with a link in it, and so does a quotation above it.
    above = max(old.rfind("\n\n", 0, max(start - 1, 0)), 0)
    below = _TWO_PARAGRAPHS.match(old, end)
    first, last = (old.count("\n", 0, at) + 1 for at in (above, below.end() if below else len(old)))
    lost = Counter(target for _, target in links) - Counter(link[2] for link in after.links)
    return {target for line, target in links if first <= line <= last or target in lost}


def _shared(a: str, b: str) -> int:
    """The length of their common start."""
    return bisect(range(1, min(len(a), len(b)) + 1), False, key=lambda n: a[:n] != b[:n])


def _subject(parsed: Parsed) -> Subject:
    assert parsed.fields
    return Subject(parsed.path, parsed.fields.type, parsed.fields.scope, bool(parsed.fields.error))


def _by_a_draft(call: Call, path: str) -> str:
    from wikiagent.write import access_check, writing

    with writing(call.vault(), dry_run=True) as change:
        old = (change.view.whole.text(path) or "").replace("\r\n", "\n")
        change.write(path, _edited(old, call.given["tool_input"]))
        access_check.check(change)
    return ""


def _edited(old: str, asked: dict[str, Any]) -> str:
    """An edit that changes nothing, or that is not understood, is judged as an addition."""
    text, edits = old, asked.get("edits")
    for edit in edits if isinstance(edits, list) else [asked]:
        fields = edit if isinstance(edit, dict) else {}
        found, put = fields.get("old_string"), fields.get("new_string")
        if isinstance(found, str) and isinstance(put, str):
            text = text.replace(found, put, -1 if fields.get("replace_all") else 1)
    if isinstance(asked.get("content"), str):
        text = asked["content"]
    return text if text != old else f"{old}\n"
