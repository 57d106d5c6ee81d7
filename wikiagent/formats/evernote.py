"""Reads the notes of an Evernote export (ENEX)."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wikiagent.formats import chat, markup
from wikiagent.formats.archive import xml_records
from wikiagent.formats.document import Document
from wikiagent.formats.html_marks import prepend, replace_with_text
from wikiagent.formats.limits import within_limit
from wikiagent.formats.metadata import document_with_fields
from wikiagent.formats.notation import box
from wikiagent.formats.plain import tidy


def read(data: bytes, name: str) -> Document:
    notes = [_note(note) for note in xml_records(io.BytesIO(data), "note")]
    if len(notes) == 1:
        return notes[0]
    texts = (n.text.replace("\n", f"\n\nDate: {n.published}\n", bool(n.published)) for n in notes)
    return Document(
        "\n".join(within_limit(texts)),
        summary=f"A notebook of {len(notes):,} notes",
        left_out=sum((Counter(note.left_out) for note in notes), Counter[str]()),
    )


def title_of(note: Any) -> str:
    return " ".join(note.findtext("title", "").split()) or "Untitled note"


def _note(note: Any) -> Document:
    left_out = Counter({"attachment(s)": len(note.findall("resource"))})
    parts = [f"# {title_of(note)}", _content(note.findtext("content", ""), left_out)]
    parts.append("\n".join(_tasks(note)))
    if files := note.xpath("resource/resource-attributes/file-name/text()"):
        parts.append(f"Attachments: {' '.join(', '.join(files).split())}")
    fields = {
        "title": title_of(note),
        "author": note.findtext("note-attributes/author"),
        "url": note.findtext("note-attributes/source-url"),
        "date": chat.utc_time(note.findtext("created") or note.findtext("updated"))[:10],
        "updated": chat.utc_time(note.findtext("updated")),
        "tags": [str(tag) for tag in note.xpath("tag/text()")],
    }
    return replace(document_with_fields(tidy("\n\n".join(parts)), fields), left_out=left_out)


def _content(enml: str, left_out: Counter[str]) -> str:
    """Return a note's body, which is HTML with a few elements and styles of Evernote's own."""
    root = markup.parse(markup.with_end_tags(enml.strip(), "en-"))
    for todo in root.xpath("//en-todo"):
        done = todo.get("checked") == "true"
        # Old notes keep a list of tasks as lines that start with a box.
        todo.text = f"{box(done)} {todo.text or ''}"
    for item in root.xpath("//*[contains(@style,'en-todo:true')]/li"):
        prepend(item, f"{box('en-checked:true' in item.get('style', ''))} ")
    for code in root.xpath("//div[contains(translate(@style,' ',''),'en-codeblock:true')]"):
        lines = [line.text_content() for line in code.xpath("div")] or [code.text_content()]
        replace_with_text(code, "\n".join(lines))
        code.tag = "pre"
    left_out["encrypted passage(s)"] += len(root.xpath("//en-crypt"))
    # A group of tasks holds only a notice that the app alone can show them.
    for unseen in root.xpath("//en-crypt|//div[contains(@style,'en-task-group:true')]"):
        unseen.drop_tree()
    for element in root.xpath("//en-note"):
        element.tag = "div"
    text = markup.to_markdown(root, left_out)
    return "\n".join(chat.beneath(re.sub(r"(?m)^(?=\[[ x]\] )", "- ", text), 1))


def _tasks(note: Any) -> Iterator[str]:
    for task in note.findall("task"):
        due = chat.utc_time(task.findtext("dueDate"))[:10]
        words = " ".join(task.findtext("title", "").split()) + (due and f" (due {due})")
        yield f"- {box(task.findtext('taskStatus') == 'completed')} {words}"
