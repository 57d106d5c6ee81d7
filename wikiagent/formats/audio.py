"""Transcribes voice notes on this machine, with faster-whisper."""

import io
import os
from dataclasses import replace
from functools import cache
from typing import Any

from wikiagent.errors import WikiError, missing_extra
from wikiagent.formats.detect import TRANSCRIPT_HINT
from wikiagent.formats.document import Document
from wikiagent.formats.limits import MAX_HOURS
from wikiagent.formats.metadata import unless_placeholder
from wikiagent.formats.transcript import Cue, transcript
from wikiagent.vault.user import user_file, user_settings

# FFmpeg also opens playlists, and would then fetch whatever one names.
_CONTAINERS = {"format_whitelist": "aac,flac,matroska,mov,mp3,ogg,wav"}


def read(data: bytes, name: str) -> Document:
    try:
        import av
        import faster_whisper
    except ImportError:
        raise missing_extra("audio", "transcribing speech") from None
    settings = user_settings().table("audio").only("model", "language")
    try:
        with av.open(
            io.BytesIO(data), "r", options=_CONTAINERS, metadata_errors="ignore"
        ) as recording:
            if not recording.streams.audio:
                raise WikiError("empty", "it has no sound")
            if (recording.duration or 0) / av.time_base > MAX_HOURS * 3600:
                raise WikiError("too-large", f"it is longer than {MAX_HOURS} hours; split it")
            title = unless_placeholder(recording.metadata.get("title"))
        sound = faster_whisper.decode_audio(io.BytesIO(data))
    except av.FFmpegError:
        raise WikiError("corrupt", "it is not playable audio; get a fresh copy") from None
    model = _load_model(settings.get("model", "small"))
    language = settings.get("language", "")
    if language and language not in model.supported_languages:
        raise settings.fault("language", 'must be a code that the model knows, such as "en"')
    # Without the filter, Whisper makes up words for silence.
    segments, found = model.transcribe(sound, language=language or None, vad_filter=True)
    document = transcript(Cue(s.start, s.end, "", s.text.strip()) for s in segments)
    if not document.text:
        raise WikiError("empty", f"no speech was heard in it; {TRANSCRIPT_HINT}")
    properties = document.properties | {"language": found.language, "transcript": "automatic"}
    return replace(document, title=title, properties=properties)


@cache
def _load_model(name: str) -> Any:
    from faster_whisper import WhisperModel

    try:
        return WhisperModel(os.path.expanduser(name), device="cpu", compute_type="int8")
    except Exception as error:  # the hub, the network and the loader each have their own
        raise WikiError(
            "speech-model",
            f"the speech model '{name}' could not be loaded or downloaded; set `model` under "
            f"[audio] in {user_file()} to a name or a folder, or {TRANSCRIPT_HINT}",
        ) from error
