"""Reads one conversation of a ChatGPT export: the branch that was on the screen."""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from wikiagent.formats import chat
from wikiagent.formats.document import Document

_SPEAKERS = {"user": "User", "assistant": "ChatGPT"}
# What the app draws as a citation or a card stands between two private-use characters.
_WIDGET = re.compile(" ?\ue200(\\w*)\ue202?([^\ue200\ue201]*)\ue201| ?【[^【】\n]*†[^【】\n]*】")


def is_conversation(record: object) -> bool:
    if not isinstance(record, dict) or not isinstance(nodes := record.get("mapping"), dict):
        return False
    messages = (node.get("message") for node in nodes.values() if isinstance(node, dict))
    return "current_node" in record or any(
        isinstance(each, dict) and "author" in each and "content" in each for each in messages
    )


def identity(record: dict[str, Any]) -> str:
    own = record.get("conversation_id") or record.get("id")
    return f"chatgpt:{own}" if own else ""


def read_conversation(record: dict[str, Any]) -> Document:
    nodes, left_out = record["mapping"], Counter[str]()
    branch: dict[str, Any] = {}
    at: Any = record.get("current_node")
    at = at if at in nodes else _last_leaf(nodes)
    while at in nodes and at not in branch:
        branch[at] = nodes[at].get("message")
        at = nodes[at].get("parent")
    others = (node.get("message") for key, node in nodes.items() if key not in branch)
    left_out[chat.OTHER_BRANCHES] = sum(_role(each) in _SPEAKERS for each in others if each)
    messages = [
        chat.Message(_SPEAKERS[_role(each)], chat.utc_time(each.get("create_time")), text)
        for each in reversed(branch.values())
        if each and (text := _text(each, left_out))
    ]
    started, updated = (chat.utc_time(record.get(key)) for key in ("create_time", "update_time"))
    return chat.conversation(record.get("title"), messages, left_out, started, updated)


def _last_leaf(nodes: dict[str, Any]) -> str:
    parents = {node.get("parent") for node in nodes.values()}
    leaves = [key for key in reversed(nodes) if key not in parents]

    def sent(key: str) -> float:
        return float((nodes[key].get("message") or {}).get("create_time") or 0)

    return max(leaves, key=sent, default="")


def _role(message: dict[str, Any]) -> str:
    return str((message.get("author") or {}).get("role"))


def _text(message: dict[str, Any], left_out: Counter[str]) -> str:
    """Return what a message showed, and count what it held besides."""
    content, about = message.get("content") or {}, message.get("metadata") or {}
    kind, role = content.get("content_type", "text"), _role(message)
    parts = content.get("parts") or [content.get("text") or ""]
    recipient = message.get("recipient") or "all"
    if role == "system" or kind in ("reasoning_recap", "model_editable_context"):
        return ""
    if recipient == "canmore.create_textdoc":
        with suppress(ValueError, LookupError, TypeError):
            canvas = json.loads(parts[0], strict=False)
            return chat.attached("Canvas", canvas["name"], canvas["content"])
    if role not in _SPEAKERS or recipient != "all":
        edits = recipient == "canmore.update_textdoc"
        left_out["edit(s) to a canvas" if edits else "tool call(s) and result(s)"] += 1
        return ""
    if kind == "thoughts" or about.get("is_visually_hidden_from_conversation"):
        left_out["step(s) of reasoning" if kind == "thoughts" else "hidden message(s)"] += 1
        return ""
    words = [part.get("text") if isinstance(part, dict) else part for part in parts]
    pictures = sum("image" in str(p.get("content_type")) for p in parts if isinstance(p, dict))
    left_out["picture(s)"] += pictures
    left_out["attachment(s)"] += max(0, len(about.get("attachments") or ()) - pictures)
    left_out["message(s) of an unknown kind"] += not {"parts", "text"} & content.keys()
    text = "\n\n".join(each for each in words if isinstance(each, str))
    text = re.sub("[\ue200-\ue206]", "", _WIDGET.sub(_widget_words, text))
    return f"```\n{text}\n```" if kind == "code" else text


def _widget_words(widget: re.Match[str]) -> str:
    """Return the name that a card shows within its sentence. A citation shows none."""
    space = " " * widget[0].startswith(" ")
    if widget[1] in ("entity", "product_entity"):
        with suppress(ValueError, LookupError, TypeError):
            return f"{space}{json.loads(widget[2])[1]}"
    if widget[1] in ("url", "link_title", "video"):
        return space + widget[2].partition("\ue202")[0]
    return ""
