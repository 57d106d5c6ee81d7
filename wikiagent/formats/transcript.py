"""Joins timed speech into paragraphs, each with its time and speaker."""

from collections.abc import Iterable
from typing import NamedTuple

from wikiagent.formats.document import Document
from wikiagent.markdown.passages import ends_sentence

_PARAGRAPH = 500
_PAUSE = 10.0


class Cue(NamedTuple):
    start: float
    end: float
    speaker: str
    text: str


def transcript(cues: Iterable[Cue]) -> Document:
    turns: list[Cue] = []
    for cue in cues:
        last = turns[-1] if turns else None
        if last and last.speaker == cue.speaker and cue.start - last.end < _PAUSE:
            # Automatic captions have no full stops to wait for.
            room = _PARAGRAPH if ends_sentence(last.text) else 2 * _PARAGRAPH
            if len(last.text) < room:
                turns[-1] = last._replace(end=cue.end, text=f"{last.text} {cue.text}")
                continue
        turns.append(cue)
    speakers = list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker))
    text = "\n".join(
        f"[{_clock(turn.start)}] {turn.speaker and turn.speaker + ': '}{turn.text}\n"
        for turn in turns
    )
    duration = _clock(max(turn.end for turn in turns)) if turns else ""
    return Document(text, properties={"speakers": speakers, "duration": duration})


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"
