"""Looks up a Word paragraph's or run's properties through its styles, and numbers its lists."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from wikiagent.formats.notation import bullet_box, ordinal

_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9


def attribute(element: Any, name: str = "val") -> str | None:
    """Return an attribute in the element's own namespace, which Strict files spell differently."""
    return None if element is None else element.get(element.tag.partition("}")[0] + "}" + name)


def is_on(element: Any) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


class WordStyles:
    def __init__(self, styles: Any) -> None:
        self._styles = {attribute(each, "styleId"): each for each in styles.iter("{*}style")}
        self._found: dict[tuple[str | None, str], Any] = {}

    def of_paragraph(self, paragraph: Any, path: str) -> Any:
        """Return a paragraph's own element at `path`, or else its style's, or None."""
        own = paragraph.find(path) if path.startswith("{*}pPr") else None
        name = attribute(paragraph.find("{*}pPr/{*}pStyle"))
        return own if own is not None else self.of_style(name, path)

    def of_run(self, run: Any, paragraph: Any, name: str) -> Any:
        path = f"{{*}}rPr/{{*}}{name}"
        found = run.find(path)
        if found is None:
            found = self.of_style(attribute(run.find("{*}rPr/{*}rStyle")), path)
        return found if found is not None else self.of_paragraph(paragraph, path)

    def of_style(self, name: str | None, path: str) -> Any:
        if (name, path) not in self._found:
            found = (style.find(path) for style in self._lineage(name))
            self._found[name, path] = next((each for each in found if each is not None), None)
        return self._found[name, path]

    def _lineage(self, name: str | None) -> Iterator[Any]:
        for _ in range(20):  # styles may be based on each other in a ring
            if (style := self._styles.get(name)) is None or name is None:
                return
            yield style
            name = attribute(style.find("{*}basedOn"))


class WordNumbering:
    """Counts the items of a document's lists. Ask for each paragraph once, in order."""

    def __init__(self, numbering: Any, styles: WordStyles) -> None:
        self._styles = styles
        self._lists = {attribute(each, "numId"): each for each in numbering.iter("{*}num")}
        self._kinds = {attribute(k, "abstractNumId"): k for k in numbering.iter("{*}abstractNum")}
        # Lists of one kind count on from each other, unless one states a new start.
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[Any, int]] = set()

    def label(self, paragraph: Any) -> tuple[int, str] | None:
        """Return an item's level and label, which is "" for a bullet, or None if it is no item."""
        numbered = self._styles.of_paragraph(paragraph, "{*}pPr/{*}numPr/{*}numId")
        own = self._lists.get(attribute(numbered))
        if own is None or (kind := self._kind(own)) is None:
            return None
        stated = attribute(self._styles.of_paragraph(paragraph, "{*}pPr/{*}numPr/{*}ilvl"))
        level = min(max(int(stated or 0), 0), _LEVELS - 1)
        levels = {
            int(attribute(each, "ilvl") or 0): each
            for each in (*kind.iter("{*}lvl"), *own.iter("{*}lvl"))
        }

        def setting(at: int, name: str) -> str:
            return (at in levels and attribute(levels[at].find(f".//{{*}}{name}"))) or ""

        counts = self._counts[kind]
        counts[level] = counts[level] + 1 if level in counts else int(setting(level, "start") or 1)
        for override in own.iter("{*}startOverride"):
            here = int(attribute(override.getparent(), "ilvl") or 0) == level
            if here and (own, level) not in self._restarted:
                self._restarted.add((own, level))
                counts[level] = int(attribute(override) or 1)
        for above in range(level):
            counts.setdefault(above, int(setting(above, "start") or 1))
        for deeper in range(level + 1, _LEVELS):
            if setting(deeper, "lvlRestart") != "0":
                counts.pop(deeper, None)
        form = setting(level, "lvlText")
        if setting(level, "numFmt") == "bullet":
            font = attribute(levels[level].find(".//{*}rFonts"), "ascii")
            return level, bullet_box(form, font or "")
        legal = level in levels and is_on(levels[level].find("{*}isLgl"))

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = setting(at, "numFmt")
            text = ordinal(counts.get(at, 1), "1" if legal else _NUMBER_STYLES.get(style, "1"))
            return "" if style == "none" else text.zfill(2 if style == "decimalZero" else 0)

        label = re.sub("%([1-9])", number, form).strip()
        return (level, label) if label else None

    def _kind(self, own: Any) -> Any:
        kind = self._kinds.get(attribute(own.find("{*}abstractNumId")))
        if kind is not None and (style := attribute(kind.find("{*}numStyleLink"))):
            linked = self._styles.of_style(style, "{*}pPr/{*}numPr/{*}numId")
            if (target := self._lists.get(attribute(linked))) is not None:
                return self._kinds.get(attribute(target.find("{*}abstractNumId")))
        return kind
