"""Picks the sentence in which an ADR states its decision, if any one does."""

import re
from collections.abc import Iterator

from wikiagent.formats.adr_words import BECAUSE, CHOSEN
from wikiagent.formats.plain import strip_markup
from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.passages import ends_sentence, sentences
from wikiagent.markdown.struck import without_struck

_LONGEST = 400
_SHORT = 3
"""A section of this many sentences has no room for anything but its decision."""
_ITEM = r"(?m)^ *(?:[-*+•]|\d{1,2}[.)]) +"
_NOT_PROSE = r"(?m)^ *(?:\||#|<[/a-z]|\.\. |\[?!\[|\[[^\]]+\]: |[-=*_~^]{3,} *$).*$"
_DECIDED = (
    r"(?i)\b(?:(?:decided|agreed|opted) (?:to|on|for|that|not|against)|chose|(?:have|ve) chosen"
    r"|settled on|(?:our|the) decision (?:is )?to|(?:was|is|has been) (?:chosen|selected)"
    r"|entscheiden uns|(?:uns|wurde) .{0,80}entschieden|(?:décidé|choisi)s?|decidimos|elegimos"
    r"|optamos|abbiamo (?:deciso|scelto)|(?:z|po)(?:decydowa|stanowi)\w+|решили|решено)\b"
)
_WE_WILL = (
    r"(?i)\b(?:we (?:will|shall|are going to|propose)|we['’]ll|nous allons|wir werden|vamos"
    r"|będziemy|будем)\b|^(?:use|adopt|add|move|keep|store|run|replace|remove|introduce|implement"
    r"|enable|establish|create|migrate|switch|build|deploy|update|do not|don['’]t)\b"
)
_RULE = (
    r"(?i)\b(?:will|shall|must|should|going to|becomes?|uses?|(?:is|are) (?:now |to be )?\w+ed)\b"
    r"|^(?:we|nous|wir) \w+(?<!ed)(?<! have)(?<! had)(?<! were)(?<! need)(?<! found)(?![\w'’])"
)
_ENGLISH = r"(?i)\b(?:the|and|of|with|that)\b"
# How the decision was reached, or what the document is, rather than what was decided.
_ABOUT = (
    r"(?i)\b(?:we|team|i)(?:['’]ve| have| has| had)?(?: \w+ly| also| first)? (?:discussed"
    r"|considered|evaluated|compared|looked|reviewed|explored|investigated|tested|tried|outlined"
    r"|weighed|met|examined|assessed|identified|debated|analy[sz]ed|researched)\b"
    r"|^(?:this|the) (?:adr|(?:decision )?document|section|page|proposal|record)\b"
    r"|^there (?:are|were|is|was)\b|^(?:tbd|todo|n/a|none|see|currently|today|historically|note)\b"
    r"|\b(?:two|three|four|five|several|\d|following|multiple) (?:\w+ )?(?:options|alternatives"
    r"|approaches|solutions|candidates|possibilities)\b"
    r"|\b(?:zwei|drei|mehrere|deux|trois|plusieurs|dos|tres|varias|duas|três|várias|due|tre) "
    r"(?:op[tcçz]|alternativ|solu|lösung)|\?$"
)
# Words that lean on something outside the sentence.
_POINTS = (
    r"(?i)\b(?:the following|as follows|below|above|like (?:this|so)|here\W*$|seguintes?"
    r"|siguientes?|suivante?s?|folgende[nmrs]?|wie folgt|seguent[ei]|następując\w+|следующ\w+)\b"
    r"|以下|如下|다음|\b(?:first|second|third|last|latter|former) (?:option|one|approach)\b"
    r"|\b(?:option|alternative) [a-e\d]\b(?! ?[-–—:(,] ?(?!is )\S| and | und )"
    r"|\bagainst (?:this|that|it|these)\b"
)
_PLACEHOLDER = r"\W*(?:\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>)\W*"


def decision_in(section: str, *, certain: bool) -> str:
    """Return the decision in the text's own words and on one line, or "".

    A section is `certain` if its heading says that it is the decision. Elsewhere a sentence must
    itself sound like one.
    """
    found = [*_statements(section)]
    read = [(text, strip_markup(text).strip("_* "), opens) for text, opens in found]
    for text, words, _ in read:
        if (choice := choice_in(words)) and not is_placeholder(choice[0]):
            return re.sub(rf"(?i),? {BECAUSE}\W*$", "", text)
    whole = [each for each in read if _stands_alone(each[1]) and not choice_in(each[1])]
    decided = [text for text, words, _ in whole if re.search(_DECIDED, words)]
    plain = [each for each in whole if not re.search(_ABOUT, each[1])]
    if plain and plain[0][2]:
        text, words, _ = plain[0]
        if re.search(_WE_WILL, words) or re.search(_RULE, words) or text in decided:
            return text
        # A long section that opens with no word of deciding is likely to open with background.
        if certain and not decided and (len(read) <= _SHORT or not re.search(_ENGLISH, section)):
            return text
    # A later "we will" is a detail, unless what came before only told the story.
    told = not certain or any(opens and re.search(_ABOUT, words) for _, words, opens in read)
    later = [text for text, words, _ in plain[:_SHORT] if told and re.search(_WE_WILL, words)]
    return next(iter([*decided, *later]), "")


def choice_in(sentence: str) -> tuple[str, str] | None:
    """Return the option and the reason in MADR's "Chosen option: X, because Y"."""
    for option in (r"""["“„«'] ?(.+?) ?["”“»']""", "(.+?)"):
        pattern = rf"(?i){CHOSEN} ?:? {option}(?:,? {BECAUSE}\b:? ?(.*)|[.,]?)"
        if found := re.fullmatch(pattern, sentence[: 10 * _LONGEST]):
            return found[1], found[2] or ""
    return None


def is_placeholder(text: str) -> bool:
    return re.fullmatch(_PLACEHOLDER, text) is not None


def _stands_alone(words: str) -> bool:
    cut_off = words.endswith((":", "：", ",", ";")) or words.count("(") != words.count(")")
    is_short = len(words) <= _LONGEST and re.search(r"[^\W\d_]", words) is not None
    # A lead-in with its list points only at what it holds.
    points = re.search(_POINTS, words) and not re.search(r": +(?:[-*+•]|1[.)]) ", words)
    return is_short and not (cut_off or points or is_placeholder(words))


def _statements(section: str) -> Iterator[tuple[str, bool]]:
    """Yield the first sentences of a section's prose, each with whether it opens the section."""
    text = without_struck(without_fenced_code(section[:8000]))
    text = re.sub(r"(?m)^ *> ?", "", re.sub(_NOT_PROSE, "", text))
    blocks = [block for block in re.split(r"\n[ \t]*\n", text) if block.strip()][:8]
    opens, after_lead = True, False
    for block, following in zip(blocks, [*blocks[1:], ""], strict=False):
        lead, *items = re.split(_ITEM, block)
        listed = block[len(lead) :] or (following if re.match(_ITEM, following) else "")
        if not lead.strip():
            # Items after a lead-in are its options or its details.
            alone = (
                len(items) == 1
                and not listed.rstrip().endswith(":")
                and not re.match(_ITEM, following)
            )
            stated = (
                items and ends_sentence(strip_markup(items[0]).strip()) and "\n " not in items[0]
            )
            lead = items[0] if not after_lead and (alone or stated) else ""
            listed = ""
        *complete, last = [" ".join(each.text.split()) for each in sentences(lead)] or [""]
        for sentence in (*complete, _with_list(last, listed)):
            if sentence:
                yield sentence, opens
            opens = False
        after_lead = bool(listed) or (after_lead and not lead)


def _with_list(lead: str, listed: str) -> str:
    """Return a lead-in with its list if that is short and flat, or else its own complete part."""
    if choice := choice_in(strip_markup(lead)):
        reasons = " ".join(listed.split()) if not choice[1] and len(listed) < _LONGEST else ""
        return f"{lead} {reasons}" if reasons and re.search(rf"{BECAUSE}:?$", lead) else lead
    if not lead.rstrip("*_").endswith((":", "：")):
        runs_on = listed and not ends_sentence(lead.rstrip("*_")) and lead.count(" ") < 5
        if not runs_on:
            return lead
    both = " ".join(f"{lead} {listed}".split())
    is_flat = listed and not re.search(r"\n +(?:[-*+•]|\d+[.)]) |:\s*(?:\n|$)", listed.strip())
    if is_flat and len(both) <= _LONGEST * 3 // 4:
        return both
    # "We will use Kafka for events, with the following rules:" has said it before the comma.
    main, _, tail = lead.rpartition(", ")
    if (
        re.search(_POINTS, tail)
        and len(main.split()) > 5
        and not re.match(r"(?i)(?:to|in|for|as) ", main)
    ):
        return main
    return lead.rstrip(":") + ":"
