"""Finds what a source calls by name: people, organisations, systems and defined terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wikiagent.ingest.digest import is_aside
from wikiagent.ingest.directory import name_key
from wikiagent.ingest.inflection import languages_of, roots
from wikiagent.ingest.mentions import Mention
from wikiagent.ingest.statements import Statement
from wikiagent.markdown.stopwords import STOP_WORDS
from wikiagent.prose import template

_LETTER = r"[^\W_\u0e00-\U0010ffff]"
_TOKEN = re.compile(rf"{_LETTER}+(?:(?:[-_./&@]|['’](?=[A-Z])){_LETTER}+)*(?:\+\+|#)?")
_CODE = re.compile(r"`+([^`\n]+)`+")
_ACRONYM = re.compile(r" ?[(（]([A-Z][A-Za-z]{0,3}[A-Z])s?[)）]")
_EXAMPLE = re.compile(r"(?i)\be\.g\.|\bfor (?:example|instance)")
_OPENER = re.compile(
    r"\w+(?:ing|ly|ed)|Ask|Use|Replace|Move|Keep|Call|Tell|Meet|Met|Install|Run|Open|Select|Thanks"
    r"|Hey|Hi|Hello|Dear|Today|Yesterday|Tomorrow|Later|Last|Next|Following|Unlike|Despite|Although"
    r"|Under|Since|After|Before|During|Within|Download|Both|Many|Several|Only|Even|Like"
)
_NAME_BEFORE = re.compile(r"(?:[A-Z]\w+ (?:and|&)|\b(?:St|[A-Z])\.) $")
# An initial that was cut off, an address, or a part of something that has a name of its own.
_POOR_ENDING = re.compile(r" (?:\w|API|Street|Road|Avenue|Boulevard)$")
_PARTICLES = ("of", "van", "von", "der", "de", "da", "la", "bin", "al")
_ADJECTIVE = re.compile(
    r"(?:ian|ish|ese|ican|ean|ern|ic|ed|ing|ly|ive|al|able|ous|ск(?:ая|ий|ое|ие))$"
)
_BODY = re.compile(
    r"\b(?:Agency|Administration|Association|Authority|Bank|Bureau|Commission|Committee|Company"
    r"|Corporation|Council|Department|Foundation|Group|Institute|Laboratory|Ministry|Office"
    r"|Organi[sz]ation|Society|Union|University|Index|Service|Services|Force|Party)\b"
)
_COMMON = frozenset(template("ingest/not-names.txt").partition("\n")[2].lower().split())
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_CASED = {"pl", "cs", "sk", "sl", "hr", "sr", "lt", "lv", "fi", "et", "hu"}
_MOST_WORDS = 5


class Name(NamedTuple):
    key: str
    spelling: str
    type: str
    alias: str
    uses: int
    """In how many statements."""
    strength: int
    """2 where its shape or a definition shows it to be a name; 1 where only a capital does;
    0 where its spelling may be that of an oblique case, which would make a poor title."""


@dataclass
class _Tally:
    spellings: Counter[str] = field(default_factory=Counter)
    statements: set[int] = field(default_factory=set)
    inside: int = 0  # uses that do not start a sentence, so that the capital means something
    alone: int = 0  # uses as a noun, not before another word as an adjective is
    numbered: int = 0
    partial: int = 0  # uses after `Tyne and` or `St.`, which may be the start of the name
    articled: int = 0
    bold: int = 0  # as a manual writes the name of a button
    leading: Counter[str] = field(default_factory=Counter)
    defined: bool = False


def names_in(statements: Sequence[Statement], vault_languages: tuple[str, ...]) -> list[Name]:
    prose = [s for s in statements if not is_aside(s) and s.clarity > 0.05]
    languages = languages_of(" ".join(s.text for s in prose[:40]), vault_languages)
    words = Counter(word for s in prose for word in _TOKEN.findall(s.text))
    code = Counter(w for s in prose for c in _CODE.findall(s.written) for w in _TOKEN.findall(c))
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for number, statement in enumerate(prose):
        # What follows these words is as often made up as real.
        example = _EXAMPLE.search(statement.text)
        for mention in _runs(statement, words):
            if example and mention.start > example.start():
                break
            spelling = statement.text[mention.start : mention.end]
            _count(tallies[_key(spelling, languages)], spelling, mention, number)

    found = {name.key: name for name in _abbreviated(prose, tallies, languages)}
    taken = {_key(name.alias, languages) for name in found.values()} | found.keys()
    for key, tally in tallies.items():
        spelling = _usual(+tally.leading or tally.spellings)
        in_code = all(2 * code[word] >= words[word] for word in _TOKEN.findall(spelling))
        # German gives every noun a capital.
        if key in taken or in_code or ("de" in languages and not _is_coined(spelling)):
            continue
        if strength := _strength(spelling, tally, words):
            # Only as a sentence's subject is a declined name sure to be in its plain case, and
            # there its first word may have a capital for no other reason.
            sure = +tally.leading and (tally.inside or tally.defined or len(tally.statements) > 1)
            strength = strength if sure or not _declines(spelling, languages) else 0
            found[key] = Name(key, spelling, "entity", "", len(tally.statements), strength)
    return _with_surnames(_with_initials(list(found.values())), languages)


def _runs(statement: Statement, words: Counter[str]) -> Iterator[Mention]:
    """Runs of capitalised words, without an ordinary word that only starts the sentence."""
    text, run = statement.text, list[re.Match[str]]()
    tokens = list(_TOKEN.finditer(text))
    if len(tokens) > 5 and sum(token[0][0].isupper() for token in tokens) > 0.7 * len(tokens):
        return
    for token in [*tokens, None]:
        capital = token is not None and not token[0].islower() and token[0][0].isalpha()
        joined = token is not None and run and text[run[-1].end() : token.start()] == " "
        if token and joined and (capital or token[0] in _PARTICLES):
            run.append(token)
            continue
        while run and run[-1][0] in _PARTICLES:
            run.pop()
        while run and _is_ordinary(run, words):
            del run[0]
        if 0 < len(run) <= _MOST_WORDS:
            yield Mention(statement, run[0].start(), run[-1].end())
        run = [token] if token and capital else []


def _is_ordinary(run: list[re.Match[str]], words: Counter[str]) -> bool:
    word = run[0][0]
    if (
        word.lower() in (*_PARTICLES, "mr", "mrs", "ms", "dr", "prof", "president")
        or word.lower() in STOP_WORDS
    ):
        return True
    starts = not run[0].start() and word.istitle()
    # What stands before a coined name is a verb, or its maker.
    before_coined = len(run) == 2 and word.istitle() and _is_coined(run[1][0])
    return before_coined or (starts and bool(words[word.lower()] or _OPENER.fullmatch(word)))


def _count(tally: _Tally, spelling: str, mention: Mention, number: int) -> None:
    text = mention.statement.text
    following = re.match(r" ([^\W_]+)", text[mention.end :])
    word = following[1] if following else ""
    tally.spellings[spelling] += 1
    tally.statements.add(number)
    tally.inside += bool(re.search(r"(?:[^\W_]|,) ?$", text[: mention.start][-2:]))
    tally.alone += not word or word in STOP_WORDS or word.endswith("ed") or not mention.start
    tally.numbered += word[:1].isdigit()
    before = text[: mention.start][-30:]
    tally.partial += bool(_NAME_BEFORE.search(before)) or text.startswith("s' ", mention.end - 1)
    tally.articled += before.lower().endswith("the ")
    tally.bold += f"**{spelling}" in mention.statement.written
    tally.leading[spelling] += not mention.start
    tally.defined |= mention.defines


def _strength(spelling: str, tally: _Tally, words: Counter[str]) -> int:
    parts, uses = spelling.split(), tally.spellings.total()
    if tally.numbered * 2 > uses or re.search(r"[_/@]|\.\w|-[a-z]", spelling) or len(spelling) < 3:
        return 0
    if tally.partial == uses or _POOR_ENDING.search(spelling):
        return 0
    if _is_coined(spelling) and len(parts) == 1:
        return 2
    if all(part.lower() in _COMMON for part in re.split(r"[ -]", spelling)):
        return 0
    if tally.bold * 2 >= uses and not tally.defined:
        return 0
    if len(parts) > 1:
        small = any(part.lower() in STOP_WORDS for part in parts if part not in _PARTICLES)
        # A heading or a label, such as Release Notes, is made of words that the text also uses.
        plain = [part for part in parts if not _is_coined(part)]
        ordinary = all(words[part.lower()] or part.lower() in _COMMON for part in plain)
        unsure = small or not tally.alone or spelling.isupper() or (ordinary and not tally.defined)
        return 0 if unsure else 2
    if spelling.removesuffix("s").isupper():
        return int(tally.defined and spelling.isalpha() and not words[spelling.lower()])
    if "-" in spelling or words[spelling.lower()] * 4 > tally.inside or tally.alone * 3 <= uses:
        return 0
    if tally.defined and (tally.inside or uses > 1):
        return 2
    # `The Doctor` and `the Treaty` stand for something whose name is elsewhere.
    return int(tally.inside > 0 and tally.articled * 2 < uses and not _ADJECTIVE.search(spelling))


def _is_coined(spelling: str) -> bool:
    """PostgreSQL, iPhone and FEDformer, but not APIs, nor a variable such as dModel2."""
    word = spelling.removesuffix("s")
    mixed = re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}", word) is not None
    return mixed and word.isalpha() and len(word) > 3 and not word.endswith(("Error", "Exception"))


def _abbreviated(
    prose: Sequence[Statement], tallies: dict[str, _Tally], languages: tuple[str, ...]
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


def _with_initials(names: list[Name]) -> list[Name]:
    """PyPI is the Python Package Index, even where a source does not say so."""
    merged = {name.key: name for name in names}
    long = {_capitals(n.spelling): n for n in names if n.spelling.count(" ") > 1 and not n.alias}
    for short in (name for name in names if " " not in name.spelling):
        if whole := long.pop(_capitals(short.spelling), None):
            del merged[short.key]
            merged[whole.key] = whole._replace(alias=short.spelling, uses=whole.uses + short.uses)
    return list(merged.values())


def _capitals(spelling: str) -> str:
    return "".join(filter(str.isupper, spelling))


def _with_surnames(names: list[Name], languages: tuple[str, ...]) -> list[Name]:
    """`Gates` counts for `Bill Gates`, and is not a page of its own; nor is `Bill`."""
    single = {name.key: name for name in names if " " not in name.spelling}
    owners: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        for part in name.spelling.split() if " " in name.spelling else ():
            owners[_key(part, languages)].append(name)
    merged = {name.key: name for name in names}
    order = {key: number for number, key in enumerate(merged)}
    for key, word in single.items():
        if _is_coined(word.spelling) or not (whole := owners.get(key)):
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
            del merged[key]
            owner = merged.get(pairs[0].key) if len(pairs) == 1 else None
            if owner and (not starts or owner.uses > 1):
                merged[owner.key] = owner._replace(uses=owner.uses + word.uses)
    return list(merged.values())


def _key(spelling: str, languages: tuple[str, ...]) -> str:
    """The same for every case of a name, as far as cutting its endings makes it so."""
    if (spelling.isascii() and not languages) or _is_coined(spelling) or spelling.isupper():
        return name_key(spelling)
    return "".join(min(roots(w, languages), key=lambda r: (len(r), r)) for w in spelling.split())


def _declines(spelling: str, languages: tuple[str, ...]) -> bool:
    return not _is_coined(spelling) and bool(_CYRILLIC.search(spelling) or _CASED & {*languages})


def _usual(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda spelling: (-spellings[spelling], len(spelling)))
