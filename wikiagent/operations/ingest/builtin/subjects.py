"""Finds the subjects that have no capital to show them: numbered things, and recurring terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from wikiagent.markdown.items import ancestors, items
from wikiagent.operations.ingest.builtin.mentions import Mention
from wikiagent.operations.ingest.builtin.name_evidence import JOB
from wikiagent.operations.ingest.builtin.names import Name
from wikiagent.sources.statements import Statement, plain
from wikiagent.sources.summary import is_aside
from wikiagent.sources.text import SourceText
from wikiagent.templates import template
from wikiagent.text.common_words import COMMON_WORDS
from wikiagent.text.names import name_key, name_words
from wikiagent.text.plurals import singular
from wikiagent.text.stopwords import STOP_WORDS

_IDENTIFIER = re.compile(
    r"(?<![\w./-])(?:(?P<series>RFC|ADR|[A-Z]{1,2}EP|[A-Z]IP|MCP|RFD|rfc(?=s?#))s?[ -]?#?"
    r"|(?P<ticket>(?:CVE|GHSA|RUSTSEC)-\d{4}|[A-Z]{2,8})-"
    r"|(?:[\w.-]+/)?(?P<tracker>[A-Za-z][\w.-]+)#)0*(?P<number>\d{1,7})(?![\w-]|[.:/]\d)"
)
_MAY_BE_NUMBERED = re.compile(r"[A-Z#]s?[ -]?#?\d")  # Many times as quick to look for.
_NO_TICKET = re.compile(r"(?:UTF|UCS|SHA|AES|RSA|ISO|CRC|GMT|UTC|ARM|GPL|LGPL|AGPL|BSD|TLS|HTTP)-")
_TITLE_BEFORE = re.compile(r"[\"“](.{6,160})[\"”] \(?\Z")
_TITLE_AFTER = re.compile(r"(?::| [-–—]) [\"“]?([^\"“”]{6,120})[\"”]?\Z| \(([A-Z][^()]{5,120})\)")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-'’][A-Za-z0-9]+)*|\S")
_COMMAND = re.compile(r"`([a-z][a-z-]+ [a-z][a-z-]{2,})(?: [^`]*)?`")
_CODE = re.compile(r"`+\n?([^`\n]+)\n?`+")
_LOWER = re.compile(r"(?<![\w./-])[a-z]+(?![\w/-]|\.\w)")
_NOT_PROSE = re.compile(rf"{_CODE.pattern}|\]\([^()\s]*\)")
_CODED_WORD = re.compile(r"(?<!`)`([a-z]{4,})`")
_ACRONYM = re.compile(r"\b[A-Z]{2,}s?\b|https?://\S+")
_SITE = re.compile(r"(?<![\w/.@-])[a-z]{3,}\.(?:io|org|rs|sh|dev|js)\b(?![/.]\w)")
_TOOL = re.compile(r"(?<![\w./-])[a-z]\w+(?:-[a-z0-9]+)+(?![\w/-]|\.\w)")
_BEFORE_A_NOUN = frozenset("a an the our your its their of for on with about in".split())  # noqa: SIM905
_VAGUE = frozenset(template("ingest/not-terms.txt").partition("\n")[2].split())
# Part of a term, as in "core developer", but no subject alone.
_TOO_WIDE = COMMON_WORDS | set(
    """application community core developer download feature group maintainer member organization
    project service system tool""".split()  # noqa: SIM905
)
_MOST_TERMS = 60


def identifiers_in(source: SourceText) -> list[Name]:
    """Return what a source calls by number, such as `RFC 82`, `OPS-41` or `lang-team#58`."""
    headings = dict.fromkeys(s.heading for s in source.statements if not is_aside(s))
    texts = [*headings, *(s.text for s in source.statements if not is_aside(s))]
    uses, titles = Counter[str](), dict[str, str]()
    for text in texts:
        for match in _IDENTIFIER.finditer(text):
            if spelling := _spelling(match):
                uses[spelling] += 1
                before = _TITLE_BEFORE.search(text, 0, match.start())
                after = _TITLE_AFTER.match(text, match.end())
                if title := (before and before[1]) or (after and (after[1] or after[2])):
                    titles.setdefault(spelling, title)
    return [
        Name(
            name_key(spelling), spelling, "entity", "", count, 2, "number", titles.get(spelling, "")
        )
        for spelling, count in uses.items()
    ]


def said_of_identifiers(source: SourceText) -> dict[str, list[Mention]]:
    """Return, by `name_key`, the statements that name each identifier or stand under one that does.

    In minutes the outcome is a bullet below the one with the number, and does not repeat it.
    """
    found: dict[str, list[Mention]] = defaultdict(list)
    if not (_MAY_BE_NUMBERED.search(source.text) and _IDENTIFIER.search(source.text)):
        return found
    cut, under = items(source.text), dict[int, str]()
    keys = [set(_keys(plain(item.text))) if _may_head(item.text) else set() for item in cut]
    for item in cut:
        above = next((keys[up] for up in ancestors(cut, item) if keys[up]), set())
        if len(above) == 1:
            under |= dict.fromkeys(range(item.line, item.line + item.text.count("\n") + 1), *above)
    for statement in (s for s in source.statements if not is_aside(s)):
        own = _keys(statement.text)
        for key, match in own.items():
            found[key].append(Mention(statement, *match.span()))
        if not own and statement.line in under:
            found[under[statement.line]].append(Mention(statement, 0, 0))
    return found


def terms_in(title: str, statements: Sequence[Statement]) -> list[Name]:
    """Return the English lower-case terms that a source may be about, such as `KV cache`.

    Strength 2 means that it sets one apart: as a command, in a heading, or with an acronym.
    """
    uses, nouns, marked = Counter[str](), Counter[str](), set[str]()
    prose = {s.text: s for s in statements if s.clarity > 0.1 and not is_aside(s)}.values()
    tools = set(_TOOL.findall(title)) & {c for s in prose for c in _CODE.findall(s.written)} | set(
        _TOOL.findall(title.partition(" ")[0])
    )
    for statement in prose:
        coded = {*_COMMAND.findall(statement.written), *_SITE.findall(statement.text)}
        coded |= tools.intersection(_TOOL.findall(statement.text)) if tools else set()
        marked |= coded
        pairs = {} if "`" in statement.written and coded else dict(_pairs(statement.text))
        uses.update(pairs.keys() | coded)
        nouns.update([term for term, is_noun in pairs.items() if is_noun])
    headings = name_key(" ".join({s.heading for s in prose}))
    found = []
    for term in sorted(uses, key=lambda term: (-uses[term], term)):
        key = name_key(term)
        if term in marked:
            found.append(
                Name(key, term, "entity", "", uses[term], 2, "name" if term in tools else "term")
            )
        else:
            apart = key in headings or term.partition(" ")[0].isupper()
            strength = 2 if apart else int(nouns[term] > 0)
            found.append(Name(key, term, "concept", "", uses[term], strength, "term"))
    return sorted(found, key=lambda name: -name.uses - name.strength)[:_MOST_TERMS]


def words_in(source: SourceText) -> list[Name]:
    """Return the words that a source often uses as nouns: a tool, or its jargon.

    Its strength is 1 for being in its code as well, and 1 for being in its title.
    """
    coded = {
        singular(word) for span in _CODE.findall(source.text) for word in _LOWER.findall(span)[:2]
    }
    titled, uses, nouns = set(name_words(source.title)), Counter[str](), Counter[str]()
    for statement in (s for s in source.statements if not is_aside(s)):
        # One word in code, such as `rustc`, is a noun with or without an article.
        prose = _NOT_PROSE.sub(";", _CODED_WORD.sub(r"the \1", statement.written))
        words = _LOWER.findall(_ACRONYM.sub(";", prose).lower())
        said = [(b, noun) for b, word in pairwise(["", *words]) if (noun := _as_noun(word))]
        uses.update({word for _, word in said})
        nouns.update({word for before, word in said if before in _BEFORE_A_NOUN})
    found = []
    for word, count in uses.most_common(_MOST_TERMS):
        strength = (word in coded) + (word in titled)
        if strength == 2 or nouns[word] * 5 >= count > 1:
            type = "entity" if strength == 2 else "concept"
            found.append(Name(name_key(word), word, type, "", count, strength, "word"))
    return found


@lru_cache(2**14)
def _as_noun(word: str) -> str:
    """Return a word's singular, or "" if it can name no subject."""
    noun = singular(word).removesuffix("e" * word.endswith("ae"))
    is_telling = len(noun) > 2 and _is_telling(word) and noun not in _TOO_WIDE
    return noun if is_telling and word.startswith(noun[:-1]) and not noun.endswith("ed") else ""


def _pairs(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each run of just two telling words, and whether it stands where a noun does."""
    words, run = _WORD.findall(text), list[str]()
    for at, word in enumerate([*words, "."]):
        word = word.lower() if not at and word.istitle() else word
        if _is_telling(word):
            run.append(word)
            continue
        is_noun = at > len(run) and words[at - len(run) - 1].lower() in _BEFORE_A_NOUN
        # In "the KV cache grows", the term ends before its verb.
        if is_noun and len(run) > 2 and run[2].endswith(("s", "ed")):
            del run[2:]
        if len(run) == 2 and _may_be_term(*run):
            last = run[1] if run[1].endswith("ics") else singular(run[1])
            last = last if run[1].startswith(last) else run[1]
            yield f"{run[0]} {last}", is_noun
        run = []


def _may_be_term(first: str, second: str) -> bool:
    is_cased = (first.islower() or first.isupper()) and second.islower()
    # As in "stores data", or "data stored".
    has_verb = singular(first.lower()) != first.lower() or second.endswith("ed")
    is_job = JOB.search(f"{first} {singular(second)}".title())
    return (
        is_cased
        and not (has_verb or is_job)
        and not COMMON_WORDS.issuperset((first, singular(second)))
    )


@lru_cache(2**14)
def _is_telling(word: str) -> bool:
    low = word.lower()
    if len(low) < 2 or low in STOP_WORDS or "'" in low or "’" in low or low.endswith("ly"):
        return False
    stem = re.sub(r"(?:ing|ed|es|s|er|est)$", "", low)
    return _VAGUE.isdisjoint(
        (low, stem, f"{stem}e", stem[:-1] if stem[-2:-1] == stem[-1:] else low)
    )


def _may_head(text: str) -> bool:
    return len(text) < 600 and any(map(str.isdigit, text))


def _keys(text: str) -> dict[str, re.Match[str]]:
    found = ((_spelling(match), match) for match in _IDENTIFIER.finditer(text))
    return {name_key(spelling): match for spelling, match in found if spelling}


def _spelling(match: re.Match[str]) -> str:
    """Return an identifier as its page is called, or "" if it only looks like one."""
    number = match["number"]
    if match["series"]:
        return f"{match['series'].upper()} {number}"
    if match["ticket"]:
        return "" if _NO_TICKET.match(match[0]) else match[0]
    # No file's name can hold a `#`.
    return f"{match['tracker'].lower()} {number}"
