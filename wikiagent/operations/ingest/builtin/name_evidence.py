"""How a source uses each run of capitalised words, and whether that makes it a name."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from wikiagent.operations.ingest.builtin.mentions import Mention
from wikiagent.sources.statements import Statement
from wikiagent.templates import template
from wikiagent.text.scripts import UNSPACED_OR_HANGUL
from wikiagent.text.stopwords import STOP_WORDS

_LETTER = rf"[^\W_{UNSPACED_OR_HANGUL}]"
# A common word with `'s` is the start of a name, as in `Let's Encrypt`, and not its owner.
_OWNING = r"\b(?:Let|Children|Women|Men|People|King|Queen)['’]s(?= [A-Z])"
TOKEN = re.compile(rf"{_OWNING}|{_LETTER}+(?:(?:[-_./&@]|['’](?=[A-Z])){_LETTER}+)*(?:\+\+|#)?")
_OPENER = re.compile(
    r"\w+(?:ing|ly|ed)|Ask|Use|Replace|Move|Keep|Call|Tell|Meet|Met|Install|Run|Open|Select|Thanks"
    r"|Hey|Hi|Hello|Dear|Today|Yesterday|Tomorrow|Later|Last|Next|Following|Unlike|Despite|Although"
    r"|Under|Since|After|Before|During|Within|Download|Both|Many|Several|Only|Even|Like"
)
_NAME_BEFORE = re.compile(r"(?:[A-Z]\w+ (?:and|&)|\b(?:St|[A-Z])\.) $")
# An initial that was cut off, an address, or a part of something that has a name of its own.
_POOR_ENDING = re.compile(r" (?:\w|API|Street|Road|Avenue|Boulevard)$")
JOB = re.compile(
    r"\b(?:Leader|Lead|Manager|Director|Officer|Engineer|Chair|President|Secretary|Maintainer"
    r"|Developer|Editor|Analyst|Scientist|Coordinator|Professor|Member|Treasurer|Fellow"
    r"|Liaison|Administrator|Admin|Specialist|Author)s?$"
    r"|^(?:Head|Director|Chief|Vice|Senior|Review|[KMGT]i?B) "
)
# In `Developer in Residence`, or in the title of `PEP 563: Postponed Evaluation`.
_WITHIN_A_TITLE = re.compile(
    r"(?:[ \"“(][A-Z]\w+[ -](?:in|the)[ -]"
    r"|[A-Z]{3} \d+(?::| [-–]|,? ?[(\"“]) ?(?:\w+ )?)$"
)
_NAME_AFTER = re.compile(r" (?:for|&) [A-Z]")
_VERSION = re.compile(r" v?\d+\.[\dx]")
_PARTICLES = ("of", "van", "von", "der", "de", "da", "la", "bin", "al")
_ADJECTIVE = re.compile(
    r"(?:ian|ish|ese|ican|ean|ern|ic|ed|ing|ly|ive|al|able|ous|ск(?:ая|ий|ое|ие))$"
)
_COMMON = frozenset(template("ingest/not-names.txt").partition("\n")[2].lower().split())
_MOST_WORDS = 5


@dataclass
class NameEvidence:
    """Counts of the ways in which a source uses one run of capitalised words."""

    spellings: Counter[str] = field(default_factory=Counter)
    statements: set[int] = field(default_factory=set)
    inside: int = 0  # uses that do not start a sentence, so that the capital means something
    alone: int = 0  # uses as a noun, not before another word as an adjective is
    numbered: int = 0
    partial: int = 0  # uses after `Tyne and` or `St.`, which may be the start of the name
    acts: int = 0  # uses before a word that may be a verb
    dotted: int = 0
    articled: int = 0
    bold: int = 0  # as a manual writes the name of a button
    leading: Counter[str] = field(default_factory=Counter)
    defined: bool = False
    titled: bool = False  # whether the source's title has it


def runs(statement: Statement, words: Counter[str], small: Set[str]) -> Iterator[Mention]:
    """Runs of capitalised words, without an ordinary word that only starts the sentence."""
    text, run = statement.text, list[re.Match[str]]()
    tokens = list(TOKEN.finditer(text))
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
        while run and _is_ordinary(run, words, small):
            del run[0]
        if 0 < len(run) <= _MOST_WORDS:
            yield Mention(statement, run[0].start(), run[-1].end())
        run = [token] if token and capital else []


def _is_ordinary(run: list[re.Match[str]], words: Counter[str], small: Set[str]) -> bool:
    word = run[0][0]
    if (
        word.lower() in (*_PARTICLES, "mr", "mrs", "ms", "dr", "prof", "president")
        or word.lower() in small
    ):
        return True
    starts = word.istitle() and not _is_inside(run[0].string, run[0].start())
    # What stands before a coined name is a verb, or its maker.
    before_coined = len(run) == 2 and word.istitle() and is_coined(run[1][0])
    before_coined = before_coined and not run[1][0].startswith("Mc")
    return before_coined or (starts and bool(words[word.lower()] or _OPENER.fullmatch(word)))


def _is_inside(text: str, at: int) -> bool:
    """Whether a capital here is the word's own, not that of a sentence or a speaker's turn."""
    before = text[max(at - 2, 0) : at].rstrip()[-1:]
    return before.isalnum() or before == ","


def count(tally: NameEvidence, spelling: str, mention: Mention, number: int) -> None:
    """Add one mention, from the statement with this `number`, to the evidence."""
    text = mention.statement.text
    following = re.match(r" ([^\W_]+)", text[mention.end :])
    word = following[1] if following else ""
    tally.spellings[spelling] += 1
    tally.statements.add(number)
    tally.inside += _is_inside(text, mention.start)
    tally.acts += word.islower() and word.endswith(("s", "ed", "will", "id"))
    tally.dotted += text.startswith(".", mention.end)
    is_version = _VERSION.match(text, mention.end) is not None
    tally.alone += (
        not word or word in STOP_WORDS or word.endswith("ed") or not mention.start or is_version
    )
    tally.numbered += word[:1].isdigit() and not is_version
    before = text[: mention.start][-30:]
    tally.partial += bool(_NAME_BEFORE.search(before)) or text.startswith(
        ("s' ", "s’ "), mention.end - 1
    )
    tally.partial += text.startswith(" et al", mention.end)
    tally.partial += " " in spelling and bool(_NAME_AFTER.match(text, mention.end))
    tally.partial += bool(_WITHIN_A_TITLE.search(before))
    tally.articled += before.lower().endswith("the ")
    tally.bold += f"**{spelling}" in mention.statement.written
    tally.leading[spelling] += not mention.start or before.endswith((": ", " — "))
    tally.defined |= mention.defines


def strength_of(spelling: str, tally: NameEvidence, words: Counter[str], small: Set[str]) -> int:
    """Judge the evidence: 0 for no name, 1 for a likely name, 2 for a sure one."""
    parts, uses = spelling.split(), tally.spellings.total()
    if tally.numbered * 2 > uses or re.search(r"[_/@]|\.\w|-[a-z]", spelling) or len(spelling) < 3:
        return 0
    if tally.partial * 3 > uses * 2 or _POOR_ENDING.search(spelling):
        return 0
    if JOB.search(spelling) and not tally.defined:
        return 0
    if is_coined(spelling) and len(parts) == 1:
        # A variable is written as iPhone is.
        return 2 if re.search("^[A-Z]|[A-Z][a-z]{3}", spelling) or tally.defined else 1
    if all(part.lower() in _COMMON for part in re.split(r"[ -]", spelling)):
        return 0
    if tally.bold * 2 >= uses and not tally.defined:
        return 0
    if len(parts) > 1:
        has_small = any(part.lower() in small for part in parts if part not in _PARTICLES)
        # A heading or a label, such as Release Notes, is made of words that the text also uses.
        plain = [part for part in parts if not is_coined(part)]
        ordinary = all(words[part.lower()] or part.lower() in _COMMON for part in plain)
        unsure = (
            has_small or not tally.alone or spelling.isupper() or (ordinary and not tally.defined)
        )
        return 0 if unsure or not (tally.inside or tally.acts or tally.defined) else 2
    if spelling.removesuffix("s").isupper():
        is_subject = tally.defined or tally.titled
        return int(is_subject and spelling.isalpha() and not words[spelling.lower()])
    if not spelling.istitle() or (len(spelling) < 5 and tally.dotted * 2 >= uses):
        return 0
    if (
        "-" in spelling
        or words[spelling.lower()] * 4 > tally.inside
        or tally.alone * (3 + 3 * tally.titled) <= uses
    ):
        return 0
    if tally.defined and (tally.inside or uses > 1):
        return 2
    # `The Doctor` and `the Treaty` stand for something whose name is elsewhere.
    return int(tally.inside > 0 and tally.articled * 2 < uses and not _ADJECTIVE.search(spelling))


def is_coined(spelling: str) -> bool:
    """Tell whether a word has a product's mixed case: PostgreSQL or iPhone, not APIs or dModel2."""
    word = spelling.removesuffix("s")
    mixed = re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}", word) is not None
    return mixed and word.isalpha() and len(word) > 3 and not word.endswith(("Error", "Exception"))
