"""Recognises the text in a picture, on this machine, with the models that rapidocr ships."""

from collections import Counter
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any, NamedTuple

from wikiagent.errors import WikiError, missing_extra
from wikiagent.formats.columns import Cell, TextLine
from wikiagent.formats.detect import TRANSCRIPT_HINT
from wikiagent.formats.limits import MAX_SCANS
from wikiagent.formats.notation import with_boxes

SIDE = 1650
"""The pixels along a page's long side: 150 to the inch, which is enough for small print."""
CAUTION = "recognised from a picture (OCR), and may have mistakes"

_SURE = 0.75


class _Found(NamedTuple):
    text: str
    left: float
    right: float
    middle: float
    height: float
    score: float


def is_installed() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


def refusal(code: str, cause: str) -> WikiError:
    """Return the error for a source that is only pictures, and gave no text."""
    if is_installed():
        return WikiError(code, f"{cause}, and no text was recognised; {TRANSCRIPT_HINT}")
    return WikiError(
        code, f"{cause}; {TRANSCRIPT_HINT}. Or: {missing_extra('ocr', 'recognising text')}"
    )


def check_count(pictures: int) -> None:
    if pictures > MAX_SCANS:
        raise WikiError("too-large", f"it has more than {MAX_SCANS:,} pages to recognise; split it")


def recognise(picture: Any, left_out: Counter[str], scale: float = 1.0) -> list[TextLine]:
    """Return the lines in a Pillow image, whichever way up it is. `scale` is its pixels a point."""
    found = _find(picture)
    sideways = sum(each.height > each.right - each.left for each in found) > len(found) / 2
    if sideways or sum(each.score < _SURE for each in found) > len(found) / 2:
        turned = [
            _find(picture.rotate(a, expand=True)) for a in ((90, 270) if sideways else (180,))
        ]
        found = max([found, *turned], key=_legible)
    # A guess at a line is worse than a gap that is announced, since a quote would pass as evidence.
    sure = [each for each in found if each.score >= _SURE]
    left_out["line(s) too unclear to recognise"] += sum(
        len(f.text) > 2 for f in found if f.score < _SURE
    )
    usual = median(each.height for each in sure) if sure else 0.0
    rows: list[list[_Found]] = []
    for each in sorted(sure, key=lambda each: each.middle):
        if rows and each.middle - rows[-1][0].middle < min(each.height, rows[-1][0].height) / 2:
            rows[-1].append(each)
        else:
            rows.append([each])
    return [_line(sorted(row, key=lambda each: each.left), usual, scale) for row in rows]


def _legible(found: list[_Found]) -> int:
    return sum(len(f.text) for f in found if f.score >= _SURE and f.height < f.right - f.left)


def _line(row: list[_Found], usual: float, scale: float) -> TextLine:
    cells = tuple(Cell(each.text, each.left / scale, each.right / scale) for each in row)
    height = median(each.height for each in row)
    # A line's height varies with its letters, so only a much taller one is in larger type.
    size = round((height if height > usual * 1.5 else usual) * 0.85 / scale, 1)
    baseline = -median(each.middle for each in row) / scale
    text = " ".join(cell.text for cell in cells)
    return TextLine(text, cells[0].left, cells[-1].right, baseline, size, False, True, cells)


def _find(picture: Any) -> list[_Found]:
    result = _engine()(picture, use_cls=False)
    if not getattr(result, "txts", None):
        return []
    found = []
    for corners, text, score in zip(result.boxes.tolist(), result.txts, result.scores, strict=True):
        xs, ys = zip(*corners, strict=True)
        height = (ys[3] - ys[0] + ys[2] - ys[1]) / 2
        if text := " ".join(with_boxes(text).split()):
            found.append(_Found(text, min(xs), max(xs), sum(ys) / 4, height, score))
    return found


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": 0.0})
