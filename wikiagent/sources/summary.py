"""Picks a source's one-line summary and its key passages, in its own words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from wikiagent.formats import Document
from wikiagent.markdown.escape import one_line
from wikiagent.markdown.passages import sentences
from wikiagent.markdown.struck import without_struck
from wikiagent.sources.statements import FIGURE, Statement, plain
from wikiagent.text.stopwords import STOP_WORDS
from wikiagent.text.words import split

SUMMARY_CHARS = 220
_MOST_PASSAGES = 8
_TELLING_HEADING = re.compile(
    r"(?i)abstract|summary|conclusion|decision|overview|tl;?dr|result|finding|recommend|outcome"
)
_OUTCOME_HEADING = re.compile(r"(?i)\W*(?:decision|(?:executive )?summary|conclusion|tl;?dr)s?\W*")
_ASIDE_HEADING = re.compile(
    r"(?i)acknowledg|copyright|licen[cs]e|references|footnotes|appendix|see also|related work"
    r"|external links|further reading|table of contents|attendance|attendees"
)
_COURTESY = re.compile(
    r"(?i)^\W*(?:(?:and|also|finally|as always),? )?(?:an? )?(?:(?:many|big|huge|special) )?thank"
    r"(?!s to (?-i:[a-z])\w* (?!who|for))|\b(?:like|want) to thank"
    r"|\bthanks? (?:you )?(?:for|again|go)"
    r"|\b(?:let us know|reach out|get in touch|contact us|join us|follow us)\b"
)
_TELLING_WORDS = re.compile(
    r"(?i)\b(?:we (?:propose|present|introduce|develop|show|find|found|decided?|chose|agreed?|will"
    r"|recommend)|(?:z|po)(?:decydowa|stanowi)\w+|решили|решено|beschlossen"
    r"|decided|root cause|in conclusion|this (?:document|paper|pep|rfc|report|guide) \w+s)\b"
)


def summary(document: Document, statements: Sequence[Statement]) -> str:
    """Return an ADR's decision, else the document's abstract, else its first clear sentence."""
    decision = document.declared.decision if document.declared else ""
    if own := [plain(s.text) for s in sentences(without_struck(decision or document.summary))]:
        # A paper's abstract opens with the problem, and says later what the paper does.
        text = next((s for s in own[:6] if _TELLING_WORDS.search(s)), own[0])
        text = text if len(text) > 40 else " ".join(own)
        rejected = document.declared and document.declared.standing == "rejected"
        return one_line(f"Rejected: {text}" if rejected else text, SUMMARY_CHARS)
    outcome = (s for s in statements if is_telling(s) and _OUTCOME_HEADING.fullmatch(s.heading))
    if (first := next(outcome, None)) and first.clarity > 0.3:
        return one_line(first.text, SUMMARY_CHARS)
    opening = [s for s in statements[:12] if s.text != document.title]
    if opening:
        best = max(enumerate(opening), key=lambda pair: pair[1].clarity * 0.75 ** pair[0])[1]
        return one_line(best.text, SUMMARY_CHARS)
    return one_line(document.title, SUMMARY_CHARS)


def key_passages(title: str, statements: Sequence[Statement]) -> list[Statement]:
    """The clear sentences that best cover what the source keeps talking about, in its order."""
    wanted = min(_MOST_PASSAGES, 2 + round(math.sqrt(len(statements)) / 2.5))
    words = [{w for w in split(s.text) if len(w) > 1} - STOP_WORDS for s in statements]
    counts = Counter(word for each in words for word in each)
    weights = {word: math.log(count + 0.5) for word, count in counts.items()}
    for word in set(split(title)) & weights.keys():
        weights[word] *= 1.5
    worth = [_worth(s, n) / (len(words[n]) + 4) ** 0.7 for n, s in enumerate(statements)]

    def score(n: int) -> float:
        return float(worth[n] * math.fsum(weights[word] for word in words[n]))

    left = sorted(range(len(statements)), key=score, reverse=True)[:200]
    chosen: list[int] = []
    while left and len(chosen) < wanted:
        best = max(left, key=score)
        if chosen and statements[best].clarity < 0.2:
            break
        chosen.append(best)
        # What has been said counts for less, so that the next passage says something else.
        for word in words[best]:
            weights[word] *= 0.4
        left = [n for n in left if n != best and len(words[n] - words[best]) > len(words[n]) / 3]
    return [statements[n] for n in sorted(chosen)]


def is_telling(statement: Statement) -> bool:
    """Whether it opens a paragraph under a heading such as Decision or Summary."""
    return statement.opens and _TELLING_HEADING.search(statement.heading) is not None


@lru_cache(2**13)
def is_aside(statement: Statement) -> bool:
    """Whether it gives thanks or a way to write in, or is under a heading such as References."""
    return bool(_ASIDE_HEADING.search(statement.heading) or _COURTESY.search(statement.text))


def _worth(statement: Statement, position: int) -> float:
    """Score a sentence as a key passage, by its clarity, place and wording."""
    worth = statement.clarity * (1 + 1 / (1 + position / 5)) * (1.3 if statement.opens else 1)
    worth *= (
        2.5 if is_telling(statement) else 1.3 if _TELLING_HEADING.search(statement.heading) else 1
    )
    worth *= 1.5 if _TELLING_WORDS.search(statement.text) else 1
    worth *= 1.3 if FIGURE.search(statement.text) else 1
    # A short line deep in a document describes one field or step, not the whole.
    short = position >= 5 and not is_telling(statement)
    worth *= min(1, len(statement.text.encode()) / 110) if short else 1
    return worth * (0.05 if is_aside(statement) else 1)
