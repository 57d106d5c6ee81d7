"""Reads the status and the "supersedes" lines of PEPs and of ADRs in the common styles."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from wikiagent.formats.document import Declared, Reference, Standing
from wikiagent.formats.metadata import iso_date
from wikiagent.formats.outline import Part
from wikiagent.formats.plain import first_paragraph, strip_markup
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.passages import sentences

_STANDINGS: dict[Standing, str] = {
    "accepted": "accepted final active approved adopted decided implemented provisional amended",
    "proposed": "proposed draft deferred pending review discussion open",
    "rejected": "rejected withdrawn declined abandoned cancelled canceled",
    "superseded": "superseded superceded replaced obsoleted",
    "deprecated": "deprecated obsolete retired historic stagnant",
}
_MEANING = {word: standing for standing, words in _STANDINGS.items() for word in words.split()}
_SERIES = ("PEP", "RFC", "EIP", "BIP", "JEP", "KEP", "NEP")
# adr-tools spelt it "superceded" for years.
_RELATION = re.compile(
    r"(?i)\b(?:(?P<later>(?:super[sc]eded|replaced|obsoleted)(?: (?:on|in) [\d-]+)?[ _-]?by)"
    r"|(?P<earlier>super[sc]edes|replaces|obsoletes)"
    r"|(?:amend|clarifi?|relat|refin|exten[ds]|see)(?:e?[sd])?)\b"
)
# "Point 2 superseded by", "may be replaced by" and "supersedes ADR-2 in part" retire no record.
_WHOLLY = re.compile(
    r"(?i)(?:^|\n|[^\w\s]|\b(?:this(?: adr| record| decision)?|it|now|fully|and|later|accepted"
    r"|proposed)(?: is| was| has been)?)[ _]*\Z"
)
_IN_PART = re.compile(r"(?i)['’]s\b|[ (,*]*(?:partial|partly|in part|only|for |§|section|point)")
_LINK = re.compile(r"\[\[([^\[\]|#]+)([^\[\]]*)\]\]|\[([^\[\]]*)\]\(<?([^()#>]*)[^()]*\)")
_NUMBER = re.compile(r"(?i)\W*(?:ADR[ _#-]*)?(\d{1,6})(?!\d|-\d\d-\d\d)")
_DECISION = r"(?:the )?decision(?: outcome| made)?"
_FIELD = re.compile(r"(?m)^[-*+>|: \t]*([A-Za-z][A-Za-z _-]{2,20}?)[*_]* *[:|][*_]*[ \t]*(\S.*)")


def declared_by_headers(fields: Mapping[str, str]) -> Declared | None:
    """Return what headers such as `PEP: 440` and `Status: Final` declare, if anything."""
    values = {key.lower(): value for key, value in fields.items()}
    for series in _SERIES:
        if re.fullmatch(r"\d{1,6}", number := values.get(series.lower(), "")):
            return Declared(
                series,
                int(number),
                values.get("status", ""),
                _standing(values.get("status", "")),
                iso_date(values.get("created", "") or values.get("date", "")),
                series_references(
                    series, values.get("replaces", "") or values.get("obsoletes", "")
                ),
                series_references(series, values.get("superseded-by", "")),
            )
    return None


def series_references(series: str, text: str) -> tuple[Reference, ...]:
    """Return a reference to the series for each number in `text`."""
    return tuple(Reference(series, int(number)) for number in re.findall(r"\b\d{1,6}\b", text))


def declared_adr(
    name: str, fields: Mapping[str, Any], parts: list[Part], text: str
) -> Declared | None:
    """Return what an architecture decision record declares, or None for any other note.

    An ADR has a status, and is either named as one or has a section for its decision.
    """
    sections = {re.sub(r"^[\d. ]+|:$", "", p.title.lower()): p.text for p in reversed(parts)}
    opening = (parts[0].text if parts and parts[0].level == 1 else text)[:3000]
    values = {key.lower(): value.strip(" |*_") for key, value in _FIELD.findall(opening)}
    values |= {key.lower(): ", ".join(strings(value)) for key, value in fields.items()}
    status_text = values.get("status") or sections.get("status", "")[:3000].strip()
    banners = [line for line in opening.split("\n") if _is_relation(line.lstrip("-*+>_ "))]
    status_text = status_text or "".join(banners[:1])
    if not status_text:
        return None
    title = values.get("title") or (parts[0].title if parts else "")
    path = PurePosixPath(name)
    decision = next((sections[s] for s in sections if re.fullmatch(_DECISION, s)), "")
    number = _number(title if re.match(r"(?i)\W*ADR", title) else "")
    for candidate in (path.stem, values.get("adr", ""), values.get("id", ""), title):
        number = _number(candidate) if number is None else number
    labels = f"{path.parent.name} {path.stem} {title[:5]} {values.get('type', '')}"
    if not (decision or (re.search(r"(?i)\badrs?(?![a-z])", labels) and number is not None)):
        return None

    links = sections.get("links", "") + sections.get("more information", "")
    lines = [f"{key} {value}" for key, value in values.items() if _RELATION.fullmatch(key)]
    lines += [status_text, sections.get("status", "")[:3000]]
    lines += [f"{key} {text[:1000].strip()}" for key, text in sections.items() if _is_relation(key)]
    lines += banners
    lines += [line for line in links[:3000].splitlines() if _is_relation(line.lstrip("-*+>_ "))]
    supersedes, superseded_by = _relations("\n\n".join(lines))
    status = strip_markup(re.sub(r"~~.*?~~", "", status_text).strip().partition("\n")[0])
    standing = _standing(status)
    if superseded_by and standing != "rejected":
        standing = "superseded"
    elif standing == "unknown" and _is_relation(status):
        standing = "accepted"
    dates = [values.get("date", ""), sections.get("date", "")[:100], values.get("created", "")]
    if standing != "superseded":
        dates += re.findall(r"\d{4}-\d\d-\d\d", status)
    return Declared(
        "ADR",
        number,
        status.strip("-* ")[:200],
        standing,
        next(filter(None, map(iso_date, dates)), ""),
        supersedes,
        superseded_by,
        _first_sentence(decision),
        first_paragraph(sections.get("context", "")[:3000]),
    )


def _is_relation(text: str) -> bool:
    found = _RELATION.match(text)
    return bool(found and found.lastgroup)


def _standing(status: str) -> Standing:
    """Return what a status means.

    The last step of "Proposed -> Accepted" counts. "Not accepted" is no acceptance.
    """
    step = re.split(r"->|→", status)[-1].lower()
    if "|" in step:  # a template's list of choices, left unfilled
        return "unknown"
    for word in re.finditer(r"[a-z]+", step):
        if word[0] in _MEANING:
            hedged = re.search(r"\b(?:not|yet|be|partially|partly) $", step[: word.start()])
            return "unknown" if hedged else _MEANING[word[0]]
    return "unknown"


def _number(text: str) -> int | None:
    found = _NUMBER.match(text)
    return int(found[1]) if found else None


def _relations(text: str) -> tuple[tuple[Reference, ...], tuple[Reference, ...]]:
    """Return the records that `text` says it supersedes, and those that supersede it."""
    found: dict[str, dict[int | str, Reference]] = {"earlier": {}, "later": {}}
    # Words inside a link belong to the other document's title.
    masked = _LINK.sub(lambda link: "#" * len(link[0]), text)
    words = list(_RELATION.finditer(masked))
    for word, end in zip(words, [w.start() for w in words[1:]] + [len(text)], strict=False):
        if word.lastgroup and _WHOLLY.search(text[: word.start()][-40:]):
            for reference in _references(text[word.end() : end]):
                key = reference.file if reference.number is None else reference.number
                found[word.lastgroup].setdefault(key, reference)
    return tuple(found["earlier"].values()), tuple(found["later"].values())


def _references(text: str) -> list[Reference]:
    """Return the links or numbers that `text` opens with. "3 scripts" is no reference."""
    found = []
    text = text.partition("\n\n")[0]
    while text := re.sub(r"^(?:[\s,;:&*_|\"'`+-]|and\b|:doc:|:ref:)+", "", text):
        if link := _LINK.match(text):
            target = PurePosixPath(unquote(link[1] or link[4]).strip())
            number = _number(target.name)
            number = _number(link[2] or link[3] or "") if number is None else number
            file = target.name + (".md" if link[1] and target.suffix != ".md" else "")
            found.append(Reference("ADR", number, file))
            text = text[link.end() :]
        elif (bare := _NUMBER.match(text)) and not re.match(r"[1-9]\d* (?!and\b)[a-z]", text):
            found.append(Reference("ADR", int(bare[1])))
            text = re.sub(r"^[\w.-]*\]?(?: \([^()]*\))?", "", text[bare.end() :])
        else:
            break
        if _IN_PART.match(text):
            found.pop()
    return found


def _first_sentence(section: str) -> str:
    """Return the first sentence or, after a lead-in such as "We will:", the whole list."""
    paragraphs = re.split(r"\n[ \t]*\n", re.sub(r"(?s)<!--.*?-->", "", section[:5000]).strip())
    lead_in = paragraphs[0].rstrip().endswith(":")
    text = " ".join(" ".join(paragraphs[: 2 if lead_in else 1]).split()).lstrip("-> ")
    return sentences(text)[0].text if text and not lead_in else text
