"""Reads a picture of text, such as a photo or a screenshot. A TIFF may have many pages."""

import io
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from wikiagent.formats import ocr, outline, paper
from wikiagent.formats.document import Document
from wikiagent.formats.layout import paragraphs


def read(data: bytes, name: str) -> Document:
    return read_pictures([data], "it is an image")


def read_pictures(files: Sequence[bytes], cause: str) -> Document:
    """Read pictures as the pages of one document, or refuse it with this cause."""
    left_out: Counter[str] = Counter()
    ocr.check_count(len(files))
    frames = (frame for data in files for frame in _frames(data)) if ocr.is_installed() else ()
    pages = [ocr.recognise(frame, left_out) for frame in frames]
    if not any(pages):
        raise ocr.refusal("image", cause)
    text = paper.text_of(paragraphs(pages))
    return Document(
        text,
        title=outline.title(outline.markdown_parts(text), text),
        left_out=left_out,
        warnings=(f"its text was {ocr.CAUTION}",),
    )


def _frames(data: bytes) -> Iterator[Any]:
    """Yield each page of a picture, upright and on white, or nothing if it cannot be decoded."""
    from PIL import Image, ImageOps

    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data))
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        ocr.check_count(count)
        for number in range(count):
            picture.seek(number)
            frame = ImageOps.exif_transpose(picture).convert("RGBA")
            yield Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame).convert(
                "RGB"
            )
