"""Reads what an architecture decision record declares, in the styles that teams write them in."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from wikiagent.formats import status as statuses
from wikiagent.formats.adr_decision import decision_in, is_placeholder
from wikiagent.formats.adr_names import (
    is_adr_template,
    is_named_as_adr,
    number_in,
    number_in_name,
    record_path,
)
from wikiagent.formats.adr_relations import is_relation, relations
from wikiagent.formats.adr_words import LABELS, in_english, label_of
from wikiagent.formats.document import Declared
from wikiagent.formats.metadata import iso_date
from wikiagent.formats.outline import Part
from wikiagent.formats.plain import first_paragraph, strip_markup
from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.frontmatter import strings

_SECTION = 3000
_MOST_HEADINGS = 100
_FIELD = re.compile(
    r"(?m)^[^\w\n]{0,12}_{0,2}([^\W\d_][\w -]{0,24}?)[*_]* *[:：|][*_]*(?:[ \t]*\|)?[ \t]*(\S.*)"
)
# Several fields may share a line: "Status: Accepted | Date: 2024-03-04".
_NEXT_FIELD = re.compile(
    r"(?: [|·•] |<br ?/?>) *(?=[*_]{0,2}[^\W\d_][\w -]{0,24}[*_]{0,2}:[*_]{0,2} [^|\s])"
)
_TABLE = re.compile(r"(?m)^ *\|(.+)\|? *\n *\|[ :|-]+\n((?: *\|.*\n?)+)")
_BOLD_HEADING = re.compile(r"(?m)^(?:\*\*|__)([^*_\n]{2,30}?):?(?:\*\*|__):? *$")
_MARKED_TITLE = re.compile(r"[\[(]([^\W\d]+)[\])]")


def declared_adr(
    name: str, fields: Mapping[str, Any], parts: list[Part], text: str
) -> Declared | None:
    """Return what a decision record declares, or None for a template or any other note."""
    path, parts = record_path(name), parts[:_MOST_HEADINGS]
    sections = _sections(parts, text)
    opening = _opening(parts, text) + "\n" + sections.get("metadata", "")[:_SECTION]
    values = dict(_fields(opening))
    values |= {label_of(str(key)): ", ".join(strings(value)) for key, value in fields.items()}
    title = values.get("title") or (parts[0].title if parts else "")
    named = is_named_as_adr(name, title) or values.get("type", "").lower() in ("adr", "adrs")
    if not named and "decision" not in sections:
        return None
    banners = [line for line in opening.split("\n") if is_relation(line) and any(relations(line))]
    status = statuses.stated(_status(values, sections, title) or "".join(banners[:1]))

    decided = sections.get("decision", "").strip() or (values.get("decision", "") if named else "")
    proposed = sections.get("proposal", "") if named else ""
    has_form = {"context", "consequences"} <= sections.keys() or any(
        part.title.lower() == "decision outcome" for part in parts
    )
    # "State: Ohio" above a court's decision is no status.
    is_status = status and (
        statuses.standing_of(in_english(status)) != "unknown"
        or is_relation(status)
        or re.search("(?i)status", f"{[*fields]} {text[:_SECTION]}")
    )
    # Minutes have a "Decision" for each item.
    levels = [part.level for part in parts if label_of(part.title) == "decision"]
    is_record = named or has_form or (is_status and len(levels) == len(set(levels)))
    if not ((decided and is_record) or (named and (status or proposed))):
        return None
    decision = decision_in(decided or proposed, certain=bool(decided) or not _has_what(parts))
    unfilled = statuses.lists_choices(status)
    if is_adr_template(path.parent.name, path.name) or _is_form(
        f"{path.stem} {title}", decision, status
    ):
        return None

    lines = [f"{key} {value}" for key, value in values.items() if is_relation(f"{key} {value}")]
    lines += [status, sections.get("status", "")[:_SECTION], *banners]
    lines += [f"{key} {text[:1000].strip()}" for key, text in sections.items() if is_relation(key)]
    lines += filter(is_relation, sections.get("links", "")[:_SECTION].splitlines())
    supersedes, superseded_by = relations("" if unfilled else statuses.stated("\n\n".join(lines)))
    standing = statuses.standing_of(in_english(status))
    if superseded_by and standing != "rejected":
        standing = "superseded"
    elif standing == "unknown" and supersedes and is_relation(status):
        standing = "accepted"
    line = strip_markup(status.partition("\n")[0])
    dates = [values.get("date", ""), sections.get("date", "")[:100], values.get("created", "")]
    dates += re.findall(r"\d{4}-\d\d-\d\d", f"{dates[0]} {line * (standing != 'superseded')}")
    numbers = (
        number_in(title) if re.match(r"(?i)\W*ADR\W*\d", title) else None,
        number_in_name(path.stem),
        *map(number_in, (values.get("adr", ""), values.get("id", ""), title)),
    )
    return Declared(
        "ADR",
        next((number for number in numbers if number is not None), None),
        line.strip("-* ")[:200],
        standing,
        next(filter(None, map(iso_date, dates)), ""),
        supersedes,
        superseded_by,
        decision,
        first_paragraph(sections.get("context", "")[:_SECTION]),
    )


def _visible(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text[: 4 * _SECTION])


def _opening(parts: list[Part], text: str) -> str:
    """Return the text around the title, where a record's fields stand."""
    if not parts or parts[0].level > 1:
        return without_fenced_code(_visible(text))[:_SECTION]
    above = text[:_SECTION].partition(parts[0].title[:20])[0] if parts[0].line > 1 else ""
    return without_fenced_code(_visible(f"{above}\n{parts[0].text}"))[:_SECTION]


def _sections(parts: list[Part], text: str) -> dict[str, str]:
    """Return each heading's text by its label. A decision's includes that of its subheadings."""
    found: dict[str, str] = {}
    for at, part in enumerate(parts):
        label, body = label_of(part.title), part.text
        name, *rest = re.split("[:：]", part.title, maxsplit=1)
        if label not in LABELS and rest and label_of(name) in ("status", "date", "decision") and at:
            label, body = label_of(name), f"{rest[0]}\n\n{body}"
        for inner in parts[at + 1 :] if label == "decision" else ():
            if inner.level <= part.level or label_of(inner.title) == "consequences":
                break
            body += f"\n\n{inner.text}" if body.strip() else f"\n\n{_under(inner)}"
        found.setdefault(label, _visible(body))
    # Some put a bold line where a heading would be.
    _, *pieces = _BOLD_HEADING.split(_visible(parts[0].text if parts else text))
    for heading, body in zip(pieces[::2], pieces[1::2], strict=True):
        found.setdefault(label_of(heading), body)
    return found


def _under(part: Part) -> str:
    """Return the text of a subheading that opens a decision. Under "Option 1" it is only a part."""
    return part.text if label_of(part.title) in ("decision", "proposal") else f"…\n\n{part.text}"


def _fields(opening: str) -> Iterator[tuple[str, str]]:
    """Yield the labelled values of lines and of tables, whether those run down or across."""
    for key, value in reversed(_FIELD.findall(_NEXT_FIELD.sub("\n", opening))):
        yield label_of(key), value.strip(" |") if "**" in value[2:-2] else value.strip(" |*_")
    for head, body in _TABLE.findall(opening):
        labels = [label_of(cell) for cell in head.split("|")]
        rows = [row.strip().strip("|").split("|") for row in body.splitlines()]
        across = "status" in labels[1:] or statuses.standing_of(rows[0][0]) != "unknown"
        if "status" in labels and across:
            yield from zip(labels, map(str.strip, rows[-1]), strict=False)


def _status(values: Mapping[str, str], sections: Mapping[str, str], title: str) -> str:
    section = sections.get("status", "")[:_SECTION].strip()
    # The section may hold a table or a list of fields itself.
    within = dict(_fields(section)).get("status", "")
    marks = (
        mark for mark in _MARKED_TITLE.findall(title) if statuses.standing_of(mark) != "unknown"
    )
    return values.get("status") or within or section or next(marks, "")


def _has_what(parts: list[Part]) -> bool:
    """Tell whether it has a "What", which often only says what the record is about."""
    return any(part.title.lower() == "what" for part in parts)


def _is_form(title: str, decision: str, status: str) -> bool:
    """Tell a template by what is still to be filled in."""
    blank = re.search(
        r"(?i)[\[{<].*(?:title|titel|titre|título).*[\]}>]|\bADR\W*(?:NNN|XXX)", title
    )
    unfilled = statuses.lists_choices(status) or is_placeholder(status)
    return bool(blank or (unfilled and (not decision or "template" in title.lower())))
