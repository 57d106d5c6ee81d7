"""Words by which a statement reports a change or an outcome, or only floats an idea."""

import re
from functools import lru_cache

# Patterns for the starts of words. They are compiled at first use, as most commands need none.
_CHANGE = r"""
    replac|switch(?:ed|ing|es)?\ (?:\w+\ ){0,4}(?:to|from)
    |mov(?:e|ed|es|ing)\ (?:\S+\ ){0,5}(?:to|from)\b
    |migrat|renam|supersed|instead|no\ longer|any\ ?more
    |in\ favou?r\ of|rather\ than|now\b|from\ now
    |deprecated|remov(?:ed|al)|dropp(?:ed|ing)|drop\b|retir(?:ed|ing)|discontinu|revert|rolled\ back
    |chang(?:ed|es\ to|ing\ to)|(?:up|down)grad(?:e|ed)\ (?:\S+\ ){0,4}to
    |rais(?:ed|ing)\ (?:\S+\ ){0,5}to
    |lowered|increased|decreased|reduced|extended|shortened|bumped|promoted|rescheduled|corrected
    |cancell?ed|left\ the|t(?:akes|ook|aken)\ over|became|becomes|updated\ to
    |ersetz|abgelöst|umgestellt|gewechselt|verschoben|nicht\ mehr|statt\b|ab\ sofort|jetzt\b
    |remplac|désormais|au\ lieu\ d|reemplaz|sustitu|ya\ no\b|en\ lugar\ de|ahora\b
    |zastąp|zastęp|zamiast|przechodzimy|przenies|od\ teraz|zmieni
    |замен|вместо|переход(?:им|ят)|перешл|перенес|больше\ не|теперь|отмен
"""
_OUTCOME = r"""
    decid(?:ed|e)\b|decision\b|conclu(?:sion|ded)|consensus|resolution\b|resolved|agreed|settled
    |accepted|approved|adopted|rejected|declined|postponed|deferred|withdrawn|merged|closed|landed
    |completed?\b|voted|chose|outcome\b|we\ will\b|we['’]ll\b|let['’]s\b
    |beschlossen|entschieden|angenommen|abgelehnt|décidé|accepté|rejeté|decid(?:ido|imos)|aprobad
    |rechazad|zdecydowa|przyjęt|odrzucon|решили|решено|принят|отклон
"""
_UNSPACED_CHANGE = "改为|改為|改用|替换|取代|迁移|不再|決定|决定|変更|移行|廃止"
_TENTATIVE = r"""
    propos(?:e|es|ed|ing)\b|proposal\s*:|suggest|should\ we|shall\ we|could\b|might\b|maybe|perhaps
    |what\ if|what\ about|how\ about|wonder|consider(?:ing)?\b|thinking\ (?:of|about)|idea\s*:
    |whether
    |evaluat(?:e|ing)\b|explor(?:e|ing)\b|one\ option|would\ like\ to|if\ we\b|not\ sure|rumou?r
    |vorschlag|vielleicht|könnten?\b|peut-être|pourrai|quizá|podría|propon|propozycj|może\b
    |предлага|предложени|возможно|может\ быть
"""
_CONCLUSION = "conclusion|decision|resolution|outcome|consensus|verdict|beschluss|decyzja|решение"
_MENTION = r"discuss|looked\ at|met\ with|talked|reviewed|mention"
_SETTING = r"""staging|sandbox|prototype|demo|locally|laptops?|test\ (?:suite|environment|server)
    |(?:unit|integration|the|for|in)\ tests|(?:local|in|for)\ development"""
_ENDS_WHAT_FOLLOWS = r"""
    \b(?:replac(?:e|es|ed|ing)|supersed(?:e|es|ing)|drop(?:s|ped|ping)?|retir(?:e|es|ed|ing)|left
    |abandon\w*|stop(?:s|ped)?\ using|no\ longer\ \w+|instead\ of|rather\ than|in\ place\ of
    |(?:switch|mov|migrat|chang|renam|rais|lower|upgrad|t\w+\ over)\w*(?:\ \S+){0,6}?\ (?:from|off)
    |ersetz\w+|statt|remplaç?\w+|reemplaz\w+|sustitu\w+|zast[ąę]p\w+|zamiast|замен\w+|вместо)
    (?:\ (?:the|our))?[\s`*"“]+\Z
"""
_ENDED = r"""
    [`*"”]*\s(?:\w+\ )?(?:(?:is|are|was|were|ha(?:s|ve)\ been|will\ be)\ (?:now\ |being\ )?
    (?:replaced|superseded|deprecated|removed|dropped|retired|discontinued|renamed|no\ longer|gone)
    |(?:wird|wurde)\ (?:durch|von)\b.*(?:ersetzt|abgelöst)|steps?\ down|stepped\ down|has\ left)
"""
_KEPT = r"(?:not|never|n['’]t|against)\ (?:to\ |be\ )?(?:replac|drop|switch|mov|migrat)|rejected"
_NOT_SETTLED = r"""
    (?:not|no|never|n['’]t|without|yet\ to|to\ be|needs?\ (?:to|a)|before)\W+(?:\w+\W+){0,2}\Z
"""


def reports_change(text: str) -> bool:
    """Return whether a statement says that something was replaced, moved or ended."""
    return _has(_CHANGE, text) or (not text.isascii() and bool(re.search(_UNSPACED_CHANGE, text)))


@lru_cache(1024)
def reports_outcome(text: str) -> bool:
    """Return whether a statement says that a matter was settled: "accepted", but not "not yet"."""
    return any(
        not re.search(_NOT_SETTLED, text[max(0, found.start() - 30) : found.start()], re.I | re.X)
        for found in re.finditer(rf"\b(?:{_OUTCOME})", text, re.I | re.X)
    )


def settles(text: str) -> bool:
    """Return whether a statement reports a change or an outcome."""
    return reports_change(text) or reports_outcome(text)


def is_tentative(text: str) -> bool:
    """Return whether a statement only asks or proposes, and so says nothing of what holds."""
    asks = text.rstrip("*_\"”')] ").endswith(("?", "？"))
    # A doubt further on, as in "It is 30 days. That could change.", takes nothing back.
    opening = re.split(r"(?<=\w\w[.!;])\s", text, maxsplit=1)[0]
    return asks or (_has(_TENTATIVE, opening) and not reports_outcome(text))


def is_conclusion(text: str) -> bool:
    """Return whether a heading or a statement opens by calling itself the result."""
    return re.match(rf"\W*(?:{_CONCLUSION})s?\b", text, re.I) is not None


def only_mentions(text: str) -> bool:
    """Return whether a statement says that a subject came up, and not what came of it."""
    return _has(_MENTION, text[:100]) and not settles(text)


def settings_named(text: str) -> set[str]:
    """Return the words that confine a statement to a side setting, such as staging."""
    return {word.lower()[:4] for word in re.findall(rf"\b(?:{_SETTING})\b", text, re.I | re.X)}


def ends(value: str, text: str) -> bool:
    """Return whether a statement says that this value was replaced or given up."""
    for found in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.I):
        before, after = text[max(0, found.start() - 70) : found.start()], text[found.end() :][:70]
        if re.search(_ENDS_WHAT_FOLLOWS, before, re.I | re.X) or re.match(
            _ENDED, after, re.I | re.X
        ):
            return not is_tentative(text) and not _has(_KEPT, text)
    return False


def _has(cues: str, text: str) -> bool:
    return re.search(rf"\b(?:{cues})", text, re.I | re.X) is not None
