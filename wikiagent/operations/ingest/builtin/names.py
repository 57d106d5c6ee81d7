"""Finds what a source calls by name: people, organisations, systems and defined terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wikiagent.operations.ingest.builtin.name_evidence import (
    TOKEN,
    NameEvidence,
    count,
    is_coined,
    runs,
    strength_of,
)
from wikiagent.sources.statements import Statement
from wikiagent.sources.summary import is_aside
from wikiagent.text.inflection import plain_case, roots
from wikiagent.text.languages import languages_of
from wikiagent.text.names import name_key
from wikiagent.text.stopwords import STOP_WORDS
from wikiagent.text.words import Analyser

_CODE = re.compile(r"`+([^`\n]+)`+")
_ACRONYM = re.compile(r" ?[(（]([A-Z][A-Za-z]{0,3}[A-Z])s?[)）]")
_EXAMPLE = re.compile(r"(?i)\be\.g\.|\bfor (?:example|instance)")
_CITATION = re.compile(
    r"\b(?:Proceedings|Proc\.|Conference on|Journal of|Transactions on|arXiv|pp\. ?\d|[Vv]ol\. ?\d)"
    r"|\b(?:is|are) with the (?:School|Department|Faculty|College|Institute)"
)
_BODY = re.compile(
    r"\b(?:Agency|Administration|Association|Authority|Bank|Bureau|Commission|Committee|Company"
    r"|Corporation|Council|Department|Foundation|Group|Institute|Laboratory|Ministry|Office"
    r"|Organi[sz]ation|Society|Union|University|Index|Service|Services|Force|Party)\b"
)
_CYRILLIC = re.compile("[\u0400-\u04ff]")
# Петров loses it as if it were an ending, so Петрова must too.
_SURNAME_SUFFIX = re.compile(r"(?<=\w{3})[ое]в$")
_CASED = {"pl", "cs", "sk", "sl", "hr", "sr", "lt", "lv", "fi", "et", "hu"}


class Name(NamedTuple):
    key: str
    spelling: str
    type: str
    alias: str
    uses: int
    """In how many statements."""
    strength: int
    """2 where its shape or a definition shows it to be a name; 1 where only a capital does;
    0 where this source alone cannot show that, or has it only in an oblique case."""
    kind: str = "name"
    """Or `number` for an identifier, and in lower case `term`, or `word` if it is just one."""
    title: str = ""
    """What a numbered thing is called."""


def names_in(
    title: str, statements: Sequence[Statement], vault_languages: tuple[str, ...]
) -> list[Name]:
    """Return the names that a source's statements use, with the evidence for each."""
    prose = [s for s in statements if s.clarity > 0.1 and not is_aside(s)]
    # A sentence that is repeated, as a footer is, counts once.
    prose = list({s.text: s for s in prose if not _CITATION.search(s.text)}.values())
    languages = languages_of(" ".join(s.text for s in prose[:40]), vault_languages)
    words = Counter(word for s in prose for word in TOKEN.findall(s.text))
    code = Counter(w for s in prose for c in _CODE.findall(s.written) for w in TOKEN.findall(c))
    # `rails new` in code does not show that `Rails` is an ordinary word.
    spoken = words - code
    # Another language's small word may be a name in this one: `Jest`, or the `Hat` of `Red Hat`.
    small = Analyser(("en", *languages)).stop_words
    tallies: dict[str, NameEvidence] = defaultdict(NameEvidence)
    for number, statement in enumerate(prose):
        # What follows these words is as often made up as real.
        example = _EXAMPLE.search(statement.text)
        for mention in runs(statement, spoken, small):
            if example and mention.start > example.start():
                break
            spelling = statement.text[mention.start : mention.end]
            count(tallies[_key(spelling, languages)], spelling, mention, number)

    found = {name.key: name for name in _abbreviated(prose, tallies, languages)}
    taken = {_key(name.alias, languages) for name in found.values()} | found.keys()
    in_title = TOKEN.findall(title)
    for key, tally in tallies.items():
        spelling = _usual(+tally.leading or tally.spellings)
        in_code = all(2 * code[word] >= words[word] for word in TOKEN.findall(spelling))
        # German gives every noun a capital.
        if key in taken or in_code or ("de" in languages and not is_coined(spelling)):
            continue
        tally.titled = spelling in in_title
        strength, uses = strength_of(spelling, tally, spoken, small), len(tally.statements)
        if not _declines(spelling, languages):
            # `Linux kernel` alone shows no name, but counts once another source does.
            is_kept = spelling.isalpha() and spelling.istitle() and not spoken[spelling.lower()]
            if strength or (is_kept and tally.inside and not tally.numbered):
                found[key] = Name(key, spelling, "entity", "", uses, strength)
        elif plain := plain_case(tally.spellings):
            found[key] = Name(key, plain, "entity", "", uses, 2)
        elif strength or (tally.inside and spelling.count(" ") == 1 and spelling.istitle()):
            # Only as a sentence's subject is a declined name sure to be in its plain case, and
            # there its first word may have a capital for no other reason.
            sure = +tally.leading and (tally.inside or tally.defined or uses > 1)
            found[key] = Name(key, spelling, "entity", "", uses, strength if sure else 0)
    return _with_surnames(_with_short_forms(list(found.values())), languages)


def with_plain_case_known(uses: Mapping[str, Name]) -> dict[str, Name]:
    """Mark a name as sure in the sources that have it in its plain grammatical case.

    One name as each source has it. Together they may show its plain case, where none could.
    """
    plain = plain_case({use.spelling for use in uses.values()})
    sure = {page: use._replace(strength=2) for page, use in uses.items() if use.spelling == plain}
    return {**uses, **sure}


def _abbreviated(
    prose: Sequence[Statement], tallies: dict[str, NameEvidence], languages: tuple[str, ...]
) -> Iterator[Name]:
    """Terms that are introduced as `Web Server Gateway Interface (WSGI)`."""
    for statement in prose:
        for short in _ACRONYM.finditer(statement.text):
            if long := _spelled_out(statement.text[: short.start()], short[1]):
                key = _key(long, languages)
                used = re.compile(rf"\b{short[1]}s?\b")
                uses = {n for n, other in enumerate(prose) if used.search(other.text)}
                uses |= tallies[key].statements if key in tallies else set()
                type = "entity" if _BODY.search(long) else "concept"
                yield Name(key, long[0].upper() + long[1:], type, short[1], len(uses), 2)


def _spelled_out(before: str, short: str) -> str:
    """The words before an acronym whose initials are its capitals."""
    letters = [letter.lower() for letter in short if letter.isupper()]
    for word in reversed(list(re.finditer(r"[^\W_]+", before))[-12:]):
        if word[0][0].lower() == letters[-1] and (word[0] not in STOP_WORDS or short.isupper()):
            letters.pop()
        elif word[0] not in STOP_WORDS:
            break
        if not letters:
            long = before[word.start() :]
            long = (
                long[:-1]
                if re.search(r"[^sui]s$", long)
                and long[-8:].islower()
                and not long.endswith(("ies", "ics", "sses"))
                else long
            )
            return long if re.fullmatch(r"[\w -]+", long) and word[0] not in STOP_WORDS else ""
    return ""


def _with_short_forms(names: list[Name]) -> list[Name]:
    """Merge short forms into their long names, as PyPI into Python Package Index."""
    merged = {name.key: name for name in names}
    long = {_capitals(n.spelling): n for n in names if n.spelling.count(" ") > 1 and not n.alias}
    for short in (name for name in names if " " not in name.spelling):
        if whole := long.pop(_capitals(short.spelling), None):
            merged.pop(short.key, None)
            merged[whole.key] = whole._replace(alias=short.spelling, uses=whole.uses + short.uses)
    # And the Web Clipper is the Obsidian Web Clipper.
    for whole in (name for name in names if name.spelling.count(" ") > 1 and not name.alias):
        tail = whole.spelling.partition(" ")[2]
        if tail[0].isupper() and whole.uses > 1 and (part := merged.pop(name_key(tail), None)):
            merged[whole.key] = whole._replace(alias=tail, uses=whole.uses + part.uses)
    return list(merged.values())


def _capitals(spelling: str) -> str:
    return "".join(filter(str.isupper, spelling))


def _with_surnames(names: list[Name], languages: tuple[str, ...]) -> list[Name]:
    """Merge single words into full names: `Gates` counts for `Bill Gates`, and so does `Bill`."""
    single = {name.key: name for name in names if " " not in name.spelling}
    owners: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        for part in name.spelling.split() if " " in name.spelling else ():
            owners[_key(part, languages)].append(name)
    merged = {name.key: name for name in names}
    order = {key: number for number, key in enumerate(merged)}
    for key, word in single.items():
        if is_coined(word.spelling) or not (whole := owners.get(key)):
            continue
        # A word that starts several names, or is far commoner than its one, is a maker's name.
        starts = [name for name in whole if _key(name.spelling.split()[0], languages) == key]
        generic = any(name.spelling.startswith(f"{word.spelling} of ") for name in starts)
        # A person is named in full before being called by one name.
        pairs = [n for n in whole if n.spelling.count(" ") == 1 and order[n.key] < order[key]]
        if (
            generic
            or (pairs and not starts)
            or (len(pairs) == 1 and word.uses <= 3 * pairs[0].uses + 1)
        ):
            merged.pop(key, None)
            owner = merged.get(pairs[0].key) if len(pairs) == 1 else None
            if owner and (not starts or owner.uses > 1):
                merged[owner.key] = owner._replace(uses=owner.uses + word.uses)
    return list(merged.values())


def _key(spelling: str, languages: tuple[str, ...]) -> str:
    """Return a key that is the same for each grammatical case of a name, by cutting its endings."""
    if (spelling.isascii() and not languages) or is_coined(spelling) or spelling.isupper():
        return name_key(spelling)
    cut = (min(roots(w, languages), key=lambda r: (len(r), r)) for w in spelling.split())
    return "".join(_SURNAME_SUFFIX.sub("", root) for root in cut)


def _declines(spelling: str, languages: tuple[str, ...]) -> bool:
    return not is_coined(spelling) and bool(_CYRILLIC.search(spelling) or _CASED & {*languages})


def _usual(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda spelling: (-spellings[spelling], len(spelling)))
