"""Reads a Jupyter notebook's prose, code and printed output. Pictures are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wikiagent.errors import WikiError
from wikiagent.formats import json, outline
from wikiagent.formats.document import Document
from wikiagent.formats.metadata import document_with_fields
from wikiagent.formats.plain import read_text, tidy


def read(data: bytes, name: str) -> Document:
    try:
        # Pictures make a notebook large, and they never reach the text.
        (notebook,) = json.parse(read_text(data, limit=len(data)))
        meta = notebook.get("metadata", {})
        language = re.sub(r"\W", "", meta.get("language_info", {}).get("name", ""))
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        text = tidy("\n\n".join(block for cell in cells for block in _cell(cell, language)))
        pictures = sum(map(_pictures, cells))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise WikiError("corrupt", "it is JSON, but not a notebook; name it .json") from None
    document = document_with_fields(text, {key: meta.get(key) for key in ("title", "authors")})
    parts = outline.markdown_parts(text)
    title = document.title or outline.title(parts, text)
    return replace(document, title=title, left_out={"picture(s)": pictures})


def _cell(cell: dict[str, Any], language: str) -> Iterator[str]:
    source = "".join(cell.get("source") or cell.get("input") or "")
    if cell["cell_type"] != "code":
        yield re.sub(r"data:[\w/+-]+;base64,[\w+/=]+", "", source)
        return
    yield _code_block(source, language)
    for output in cell.get("outputs", []):
        shown = "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        if "ename" in output:
            shown = f"{output['ename']}: {output.get('evalue', '')}"
        # A progress bar redraws its line; only the last state was left on the screen.
        lines = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown).split("\n")
        yield _code_block(
            "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines), "output"
        )


def _pictures(cell: dict[str, Any]) -> int:
    shown = [output.get("data", {}) for output in cell.get("outputs", [])]
    drawn = sum(any(kind.startswith("image/") for kind in kinds) for kinds in shown)
    return drawn + len(cell.get("attachments") or ())


def _code_block(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}" if code.strip() else ""
