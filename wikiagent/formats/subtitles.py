"""Reads WebVTT and SRT captions, as meetings and videos export them."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from wikiagent.errors import WikiError
from wikiagent.formats.document import Document
from wikiagent.formats.plain import read_text
from wikiagent.formats.transcript import Cue, transcript

_TIME = r"((?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,6})?)"
_TIMING = re.compile(rf"(?m)^[ \t]*{_TIME}[ \t]*--?>[ \t]*{_TIME}.*")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]+([^<>]+)>")
_TAG = re.compile(r"</?(?:[cibuv]|font|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}")
_TURN = re.compile(r"(?:[-–] |>> ?)(?=\S)")
# A meeting's display name is free text: "ana | Studio", "Bo van Dijk (he/him) 🚗", "+1 555 0100".
_LABEL = re.compile(r"(?:\[([^\[\]]{1,80})\]|((?:(?!: )[^：]){1,80}))(?:: +|： *)(?=\S)")
_PLAIN_NAME = re.compile(r"[^\W\d][\w.,'’()/ -]{0,40}")
_ASIDE = re.compile(r"(?i)note|todo|question|answer|warning|example|update|ps|step \d+")


def read(data: bytes, name: str) -> Document:
    text = read_text(data)
    if not _TIMING.search(text):
        raise WikiError("empty", "it has no timed captions; name it .txt to keep it as text")
    title = re.match(r"WEBVTT[ \t]+-?(.*)", text)
    document = transcript(_with_speakers(list(_lines(text))))
    return replace(document, title=title[1] if title and title[1].upper() != "FILE" else "")


def _lines(text: str) -> Iterator[tuple[Cue, bool]]:
    """Yield each line of the captions, and whether it is the first of its cue."""
    timings = list(_TIMING.finditer(text))
    # YouTube shows each line twice as it scrolls, and marks the time of each word.
    scrolling = "><c>" in text
    previous = ""
    for timing, following in zip(timings, [*timings[1:], None], strict=True):
        block = text[timing.end() : following.start() if following else None]
        # After the last blank line comes the next cue's number or name.
        blocks = re.split(r"\n[ \t]*\n", block)
        if following:
            blocks = blocks[:-1] if blocks[1:] else [re.sub(r"\n\d+\s*$", "", block)]
        # A comment is a block of its own; a cue's text may start with the same word.
        later = (b for b in blocks[1:] if not re.match(r"\s*(?:NOTE|STYLE|REGION)\b", b))
        speaker, opens = "", True
        for line in re.split(r"\n|(?=<v[ .])|(?<=</v>)", "\n".join([blocks[0], *later])):
            if voice := _VOICE.search(line):
                speaker = " ".join(html.unescape(voice[1]).split())
            words = " ".join(html.unescape(_TAG.sub("", line)).split())
            if words and not (scrolling and words == previous):
                previous = words
                yield Cue(_seconds(timing[1]), _seconds(timing[2]), speaker, words), opens
                opens = False


def _with_speakers(lines: list[tuple[Cue, bool]]) -> Iterator[Cue]:
    """Yield the cues with their speakers.

    A meeting's transcript labels every cue, so one with no label is nobody's. In subtitles a
    label holds until the next label, or the next dash that starts a turn.
    """
    turns = [_TURN.match(cue.text) for cue, _ in lines]
    labels = [
        None if cue.speaker else _LABEL.match(cue.text, turn.end() if turn else 0)
        for (cue, _), turn in zip(lines, turns, strict=True)
    ]
    counts = Counter(label[1] or label[2] for label in labels if label)
    opening = [bool(label) for label, (_, opens) in zip(labels, lines, strict=True) if opens]
    share = sum(opening) / max(len(opening), 1)
    each_labelled = share > 0.7 and sum(counts.values()) > len(counts) and len(opening) > 4
    speaker = ""
    for (cue, opens), turn, label in zip(lines, turns, labels, strict=True):
        name = label[1] or label[2] if label else ""
        expected = share > 0.7 and (opens or turn is not None)
        if label and _is_name(name, counts[name] > 1, expected, bool(labels[0] or turn)):
            speaker = name
            cue = cue._replace(text=cue.text[label.end() :])
        elif turn or cue.speaker or (opens and each_labelled):
            speaker = ""
        yield cue._replace(speaker=cue.speaker or speaker)


def _is_name(label: str, recurs: bool, expected: bool, likely: bool) -> bool:
    """Tell a speaker's label from words that end in a colon, such as "So the plan is"."""
    words = re.split(r"[|(@\[]| [-–/] ", label)[0].split()
    small = sum(word[0].islower() for word in words)
    if expected or (likely and " | " in label):
        return recurs or (small < 3 and not _ASIDE.fullmatch(label))
    if (
        not words
        or len(words) > 5
        or _ASIDE.fullmatch(label)
        or not _PLAIN_NAME.fullmatch(" ".join(words))
    ):
        return False
    capitals = not words[0][0].islower() and not words[-1][0].islower()
    return (recurs and (capitals or len(words) < 3)) or (likely and capitals)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * (1, 60, 3600)[place] for place, part in enumerate(parts))
