"""Reads one conversation of a Claude export: the branch that was kept."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from wikiagent.formats import chat
from wikiagent.formats.document import Document

_NOT_SHOWN = {
    "thinking": "step(s) of reasoning",
    "tool_use": "tool call(s) and result(s)",
    "tool_result": "tool call(s) and result(s)",
    "image": "picture(s)",
}


def is_conversation(record: object) -> bool:
    if not isinstance(record, dict) or not isinstance(sent := record.get("chat_messages"), list):
        return False
    if not sent:
        return "uuid" in record
    return isinstance(sent[0], dict) and sent[0].get("sender") in ("human", "assistant")


def identity(record: dict[str, Any]) -> str:
    return f"claude:{record['uuid']}" if record.get("uuid") else ""


def read_conversation(record: dict[str, Any]) -> Document:
    branch = _kept_branch(record)
    left_out = Counter({chat.OTHER_BRANCHES: len(record["chat_messages"]) - len(branch)})
    messages = [
        chat.Message(
            "Claude" if each.get("sender") == "assistant" else "User",
            chat.utc_time(each.get("created_at")),
            "\n\n".join(_parts(each, left_out)),
        )
        for each in branch
    ]
    started, updated = (chat.utc_time(record.get(key)) for key in ("created_at", "updated_at"))
    return chat.conversation(record.get("name"), messages, left_out, started, updated)


def _kept_branch(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the messages that lead to the one marked current, or else to the newest."""
    sent: list[dict[str, Any]] = record["chat_messages"]
    by_id = {each.get("uuid"): each for each in sent if each.get("uuid")}
    parents = {each.get("parent_message_uuid") for each in sent}
    # Older exports do not say what a message answers.
    if parents.isdisjoint(by_id):
        timed = all(each.get("created_at") for each in sent)
        return sorted(sent, key=lambda each: str(each["created_at"])[:19]) if timed else sent
    leaves = [key for key in reversed(by_id) if key not in parents]
    at = record.get("current_leaf_message_uuid")
    if at not in by_id:
        at = max(leaves, key=lambda key: str(by_id[key].get("created_at") or ""), default=None)
    branch = {}
    while at in by_id and at not in branch:
        branch[at] = by_id[at]
        at = by_id[at].get("parent_message_uuid")
    return [*reversed(branch.values())]


def _parts(message: dict[str, Any], left_out: Counter[str]) -> Iterator[str]:
    # `text` repeats the blocks, with the reasoning run into the answer.
    blocks = message.get("content")
    if not blocks or not isinstance(blocks, list):
        blocks = [{"type": "text", "text": message.get("text") or blocks}]
    for block in blocks:
        kind, given = block.get("type"), block.get("input")
        given = given if isinstance(given, dict) else {}
        if kind in ("text", "voice_note"):
            yield str(block.get("text") or "")
        elif block.get("name") == "artifacts" and given.get("content"):
            prose = given.get("type") in (None, "text/markdown", "text/plain")
            text = given["content"] if prose else f"````\n{given['content']}\n````"
            yield chat.attached("Artifact", given.get("title"), text)
        elif block.get("name") == "artifacts" and given.get("new_str"):
            left_out["edit(s) to an artifact"] += 1
        elif kind != "token_budget":
            left_out[_NOT_SHOWN.get(kind, "part(s) of an unknown kind")] += 1
    read = set()
    for attachment in message.get("attachments") or ():
        if text := attachment.get("extracted_content"):
            yield chat.attached("Attachment", attachment.get("file_name"), text)
        left_out["attachment(s)"] += not text
        read.add(attachment.get("file_name"))
    files = message.get("files") or ()
    left_out["attachment(s)"] += sum(each.get("file_name") not in read for each in files)
