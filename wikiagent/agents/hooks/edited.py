"""PostToolUse: reports the lint errors that a direct edit brought into a page."""

import os

from wikiagent.agents.hooks.call import Call
from wikiagent.agents.hooks.guard import before_file, select_target
from wikiagent.templates import template

_LISTED = 15


def run(call: Call) -> str:
    path = select_target(call)
    if not path or not path.lower().endswith(".md"):
        return ""
    before = b""
    if os.path.isfile(kept := before_file(call, path)):
        with open(kept, "rb") as file:
            before = file.read()
        os.unlink(kept)
    errors = _check_page(call, path, before)
    if not errors:
        return ""
    if len(errors) > _LISTED:
        errors[_LISTED:] = [f"and {len(errors) - _LISTED} more"]
    text = template("agents/hooks/errors.md", path=path, errors="\n- ".join(errors))
    return call.reply("PostToolUse", additionalContext=text.strip())


def _check_page(call: Call, path: str, before: bytes) -> list[str]:
    """Record that the conversation edited a page, and describe the errors that are new in it."""
    from wikiagent.agents.hooks.page_lint import PageLint
    from wikiagent.vault import disk

    vault = call.vault()
    if vault.layout.kind(path) != "page":
        return []
    call.update_session(edited=True)
    # In the middle of an operation, a page that is linked may be about to arrive.
    if not disk.is_visible(path) or os.path.exists(vault.root / ".wiki/journal.json"):
        return []
    return PageLint(vault, call.state, path).new_errors(before, disk.read(vault.root, path) or b"")
