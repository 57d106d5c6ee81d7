"""Finds the records that an ADR says it supersedes, and those that supersede it."""

import re
from urllib.parse import unquote

from wikiagent.formats.adr_names import NUMBER, number_in, record_path
from wikiagent.formats.adr_words import in_english
from wikiagent.formats.document import Reference

# adr-tools spelt it "superceded" for years.
_RELATION = (
    r"(?i)\b(?:(?P<later>(?:super[sc]eded|replaced|obsoleted)(?: (?:on|in) [\d-]+)?[ _-]?by)"
    r"|(?P<earlier>super[sc]edes|replaces|obsoletes)"
    r"|(?:amend|clarifi?|relat|refin|exten[ds]|see)(?:e?[sd])?)\b"
)
# "Point 2 superseded by", "may be replaced by" and "supersedes ADR-2 in part" retire no record.
_WHOLLY = (
    r"(?i)(?:^|\n|[^\w\s]|\b(?:this(?: adr| record| decision)?|it|now|fully|and|later|accepted"
    r"|proposed)(?: is| was| has been)?)[ _]*\Z"
)
_IN_PART = r"(?i)['’]s\b|[ (,*]*(?:partial|partly|in part|only|for |§|section|point)"
_LINK = r"\[\[([^\[\]|#]+)([^\[\]]*)\]\]|\[([^\[\]]*)\]\(<?([^()#>]*)[^()]*\)"


def is_relation(line: str) -> bool:
    """Tell whether a line opens with "supersedes" or "superseded by"."""
    found = re.match(_RELATION, in_english(line[:500]).lstrip("-*+>_| "))
    return bool(found and found.lastgroup)


def relations(text: str) -> tuple[tuple[Reference, ...], tuple[Reference, ...]]:
    """Return the records that `text` says it supersedes, and those that supersede it."""
    found: dict[str, dict[int | str, Reference]] = {"earlier": {}, "later": {}}
    text = in_english(text)
    # Words inside a link belong to the other document's title.
    masked = re.sub(_LINK, lambda link: "#" * len(link[0]), text)
    words = list(re.finditer(_RELATION, masked))
    for word, end in zip(words, [w.start() for w in words[1:]] + [len(text)], strict=False):
        if word.lastgroup and re.search(_WHOLLY, text[: word.start()][-40:]):
            for reference in _references(text[word.end() : end]):
                key = reference.file if reference.number is None else reference.number
                found[word.lastgroup].setdefault(key, reference)
    return tuple(found["earlier"].values()), tuple(found["later"].values())


def _references(text: str) -> list[Reference]:
    """Return the links or numbers that `text` opens with. "3 scripts" is no reference."""
    found = []
    text = text.partition("\n\n")[0]
    while text := re.sub(r"^(?:[\s,;:&*_|\"'`+-]|and\b|:doc:|:ref:)+", "", text):
        if link := re.match(_LINK, text):
            target = record_path(unquote(link[1] or link[4]).strip())
            number = number_in(target.name)
            number = number_in(link[2] or link[3] or "") if number is None else number
            file = target.name + (".md" if link[1] and target.suffix != ".md" else "")
            found.append(Reference("ADR", number, file))
            text = text[link.end() :]
        elif (bare := NUMBER.match(text)) and not re.match(r"[1-9]\d* (?!and\b)[a-z]", text):
            found.append(Reference("ADR", int(bare[1])))
            text = re.sub(r"^[\w.-]*\]?(?: \([^()]*\))?", "", text[bare.end() :])
        else:
            break
        if re.match(_IN_PART, text):
            found.pop()
    return found
