"""Reads Markdown with YAML, TOML or JSON frontmatter, such as a Web Clipper note."""

import re
from dataclasses import replace
from typing import Any

from wikiagent.formats import logseq, outline, paper_text
from wikiagent.formats.adr import declared_adr
from wikiagent.formats.document import Document
from wikiagent.formats.metadata import document_with_fields
from wikiagent.formats.plain import read_text
from wikiagent.markdown import frontmatter as yaml_frontmatter
from wikiagent.markdown.comments import comment_spans, has_comment_syntax, without_comments
from wikiagent.markdown.header import toml_end

_JSON_HEADER = re.compile(r"\{\n.*?\n\}(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"(?m)^[\w-]+:")


def read(data: bytes, name: str) -> Document:
    text = read_text(data).replace("\f", " ")
    shown = without_comments(text) if has_comment_syntax(name) else text
    document = described(shown, name)
    if shown == text:
        return document
    *_, (start, end) = [(0, 0), *comment_spans(text)]
    if end == len(text) and not text[start + 2 :].endswith("%%"):
        line = text.count("\n", 0, start) + 1
        warning = f"the %% on line {line} is never closed, so all after it is taken for a comment"
        document = replace(document, warnings=(*document.warnings, warning))
    return replace(document, text=text)


def described(text: str, name: str, given: dict[str, str] | None = None) -> Document:
    """Return Markdown as a document. `given` are the fields of the format that it was made from."""
    fields, offset, warnings = _frontmatter(text) if given is None else (given, 0, ())
    if not offset and (paper := paper_text.parse(text)):
        return paper
    start = text.count("\n", 0, offset) + 1
    parts = [part for part in outline.markdown_parts(text) if part.line >= start]
    document = document_with_fields(text, fields)
    declared = declared_adr(name, fields, parts, text[offset:])
    return replace(
        document,
        title=document.title or outline.title(parts, text, start) or logseq.title_in_name(name),
        summary=document.summary or outline.abstract(parts),
        published=document.published or (declared.date if declared else ""),
        body=outline.body(parts, start),
        declared=declared,
        warnings=warnings,
    )


def _frontmatter(text: str) -> tuple[dict[str, Any], int, tuple[str, ...]]:
    """Return the frontmatter's fields, the offset at which it ends, and any warning."""
    as_json = _JSON_HEADER.match(text)
    if block := as_json[0] if as_json else text[: toml_end(text)]:
        import tomllib

        import frontmatter

        try:
            # python-frontmatter reads TOML only through a package that Python has made needless.
            if text.startswith("+"):
                return tomllib.loads(block.strip().strip("+")), len(block), ()
            return dict(frontmatter.parse(block)[0]), len(block), ()
        except (ValueError, RecursionError):
            return {}, 0, ("its frontmatter is invalid, so it was read as text",)
    fields, offset = logseq.properties(text)
    if offset:
        return fields, offset, ()
    found = yaml_frontmatter.read(text)
    if found.error and not _FIELD.search(text, 0, found.body_start):
        return {}, 0, ()  # prose between two rules
    if found.error:
        warning = f"its properties were not read: line {found.error_line}: {found.error}"
        return {}, found.body_start, (warning,)
    return found.data, found.body_start, ()
