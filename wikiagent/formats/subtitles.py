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
_LABEL = re.compile(r"(?:- |>> ?)?(?:\[([^\[\]]{1,40})\]:|([^\W\d][\w.,'’()/ -]{0,40}):) +(?=\S)")


def read(data: bytes, name: str) -> Document:
    text = read_text(data)
    if not _TIMING.search(text):
        raise WikiError("empty", "it has no timed captions; name it .txt to keep it as text")
    title = re.match(r"WEBVTT[ \t]+-?(.*)", text)
    document = transcript(_with_speakers(list(_lines(text))))
    return replace(document, title=title[1] if title and title[1].upper() != "FILE" else "")


def _lines(text: str) -> Iterator[Cue]:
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
        spoken = "\n".join(b for b in blocks if not re.match(r"\s*(?:NOTE|STYLE|REGION)\b", b))
        speaker = ""
        for line in re.split(r"\n|(?=<v[ .])", spoken):
            if voice := _VOICE.search(line):
                speaker = " ".join(html.unescape(voice[1]).split())
            words = " ".join(html.unescape(_TAG.sub("", line)).split())
            if words and not (scrolling and words == previous):
                previous = words
                yield Cue(_seconds(timing[1]), _seconds(timing[2]), speaker, words)


def _with_speakers(cues: list[Cue]) -> Iterator[Cue]:
    """Yield the cues with their speakers.

    `Name:` names the speaker until the next such label, if it recurs or the file opens with one.
    """
    labels = [None if cue.speaker else _LABEL.match(cue.text) for cue in cues]
    counts = Counter(label[1] or label[2] for label in labels if label)
    speaker = ""
    for cue, label in zip(cues, labels, strict=True):
        name = label[1] or label[2] if label else ""
        if label and (counts[name] > 1 or (labels[0] and (name.istitle() or name.isupper()))):
            speaker = name
            cue = cue._replace(text=cue.text[label.end() :])
        yield cue._replace(speaker=cue.speaker or speaker)


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * (1, 60, 3600)[place] for place, part in enumerate(parts))
