"""Holds a direct edit to the access matrix, by drafting it and running a write's own check."""

from typing import Any

from wikiagent.errors import Refused
from wikiagent.operations.retry import operation
from wikiagent.templates import template
from wikiagent.vault import Vault, access
from wikiagent.write import access_check, writing


@operation
def check_edit(vault: Vault, path: str, tool_input: dict[str, Any]) -> None:
    """Raise a `WikiError` that says why, unless the actor may make the tool's edit."""
    rights = access.rights(vault.settings, vault.actor)
    # `wiki` rewrites the generated files for every actor, so the library's check skips them.
    if rights and not rights.unrestricted and vault.layout.kind(path) in ("index", "mirror"):
        raise Refused("denied", template("agents/hooks/generated.md", path=path))
    with writing(vault, dry_run=True) as change:
        old = (change.view.whole.text(path) or "").replace("\r\n", "\n")
        # As bytes, since the tool is not bound to the file's present encoding.
        change.write(path, _text_after(old, tool_input).encode(errors="replace"))
        access_check.check(change)


def _text_after(old: str, tool_input: dict[str, Any]) -> str:
    """Return the text as the tool would leave it.

    An edit that changes nothing, or that is not understood, is taken to add a line.
    """
    text, edits = old, tool_input.get("edits")
    for edit in edits if isinstance(edits, list) else [tool_input]:
        fields = edit if isinstance(edit, dict) else {}
        found, put = fields.get("old_string"), fields.get("new_string")
        if isinstance(found, str) and isinstance(put, str):
            text = text.replace(found, put, -1 if fields.get("replace_all") else 1)
    if isinstance(tool_input.get("content"), str):
        text = tool_input["content"]
    return text if text != old else f"{old}\n"
