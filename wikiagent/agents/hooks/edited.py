"""PostToolUse: the lint errors that a direct edit brought into a page."""

import os

from wikiagent.agents.hooks.call import Call
from wikiagent.agents.hooks.guard import before_file, target
from wikiagent.prose import template

_LISTED = 15


def run(call: Call) -> str:
    path = target(call)
    if not path or not path.lower().endswith(".md"):
        return ""
    from wikiagent.api.base import operation

    before = b""
    if os.path.isfile(kept := before_file(call, path)):
        with open(kept, "rb") as file:
            before = file.read()
        os.unlink(kept)
    errors = operation(_new_errors)(call, path, before)
    if not errors:
        return ""
    listed = errors[:_LISTED] + [f"and {len(errors) - _LISTED} more"] * (len(errors) > _LISTED)
    text = template("agents/hooks/errors.md", path=path, errors="\n- ".join(listed))
    return call.reply("PostToolUse", additionalContext=text.strip())


def _new_errors(call: Call, path: str, before: bytes) -> list[str]:
    from collections import Counter

    from wikiagent.catalog import reading
    from wikiagent.commit import writing
    from wikiagent.lint.check import errors_in

    vault = call.vault()
    if vault.layout.kind(path) != "page":
        return []
    call.note(edited=True)
    with reading(vault) as view:
        found = errors_in(view, path)
    known: Counter[str] = Counter()
    if found and before:
        with writing(vault, dry_run=True) as change:
            change.write(path, before)
            known.update(finding.id for finding in errors_in(change.view, path))
    new = []
    for finding in found:
        known[finding.id] -= 1
        if known[finding.id] < 0:
            new.append(f"line {finding.line}, {finding.rule}: {finding.message[:400]}")
    return new
