"""Keeps the lines that cite a source true when its stored text is replaced."""

from functools import cached_property

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from wikiagent.catalog.change import Change
from wikiagent.claims.quotes import Quotable
from wikiagent.errors import WikiError
from wikiagent.markdown.citations import CitedLine, cited_line, cited_lines, cut, summary_source
from wikiagent.markdown.escape import inline, one_line, unescape
from wikiagent.operations.ingest.outcome import ChangedLines
from wikiagent.sources.source_page import summarised
from wikiagent.sources.statements import Statement
from wikiagent.sources.text import SourceText


class Rewording:
    """How a source's old text became its new one."""

    def __init__(self, old: str, new: SourceText) -> None:
        self.source = new
        self._old = old
        self._before, self._after = old.split("\n"), new.text.split("\n")
        self._steps = Levenshtein.opcodes(self._before, self._after)

    def changes(self) -> list[ChangedLines]:
        found = (
            ChangedLines(
                step.dest_start + 1,
                [line for line in self._before[step.src_start : step.src_end] if line.strip()],
                [line for line in self._after[step.dest_start : step.dest_end] if line.strip()],
            )
            for step in self._steps
            if step.tag != "equal"
        )
        return [each for each in found if each.before != each.after]

    def moved(self, line: int) -> tuple[int, bool]:
        """Return where an old line is now, and whether it reads as it did."""
        for step in self._steps:
            if step.src_start < line <= step.src_end:
                now = min(step.dest_start + line - step.src_start, max(step.dest_end, 1))
                return now, step.tag == "equal"
        return line, False

    def successor(self, words: str, line: int) -> Statement | None:
        """Return the statement that these words have become, the nearest to `line` of equals."""
        near = sorted(self._statements, key=lambda each: abs(each.line - line))
        texts = [one_line(each.text, 500) for each in near]
        found = process.extractOne(words, texts, scorer=fuzz.ratio, score_cutoff=70)
        return near[found[2]] if found else None

    def drops(self, words: str) -> bool:
        """Whether the old text had these very words, and the new one has not."""
        return bool(self._quotable.find(words)) and not self.source.quotable.find(words)

    @cached_property
    def _statements(self) -> list[Statement]:
        return list(self.source.every_statement())

    @cached_property
    def _quotable(self) -> Quotable:
        return Quotable(self._old)


def recite(change: Change, rewording: Rewording) -> tuple[list[str], list[str]]:
    """Mend the pages that cite the source. Return those mended, and those that need a reader."""
    source, view = rewording.source, change.view
    mended, doubtful = [], []
    for path in dict.fromkeys(edge.source for edge in view.links_to(source.path)):
        if not (page := view.page(path)) or page.kind != "page":
            continue
        old = view.text(path) or ""
        text, sure = _with_new_citations(old, rewording)
        summary, properties = page.summary.removesuffix("…"), {}
        ours = summary_source(view.meta(path), page.summary) == source.sha256[:8]
        if ours and rewording.drops(summary):
            now = rewording.successor(summary, 1)
            properties = summarised(source.sha256, now.text if now else page.title)
        try:
            if text != old or properties:
                change.revise(path, text, properties)
                mended.append(path)
        except WikiError:
            sure = False
        doubtful += [] if sure else [path]
    return mended, doubtful


def _with_new_citations(text: str, rewording: Rewording) -> tuple[str, bool]:
    """Return a page with its quotations taken again and its line numbers moved.

    The flag is false if other words, a person's or a model's, cite a line that has changed.
    """
    sure, sha = True, rewording.source.sha256
    for cited in reversed([line for line in cited_lines(text) if line.source == sha[:8]]):
        if not (parts := cited.parts):
            sure = False
            continue
        words, (line, same) = parts.words, rewording.moved(parts.line)
        if not same and cited.is_quotation:
            if not (now := rewording.successor(unescape(words[1:-1]), line)):
                text = cut(text, [cited])
                continue
            words, line, same = f"“{inline(one_line(now.text, 500))}”", now.line, True
        if not cited.edited:
            row = cited_line(sha, words, f"{parts.place}{line}", parts.opening)
            text = _replaced(text, cited, row)
        sure &= same and (not cited.edited or line == parts.line)
    return text, sure


def _replaced(text: str, old: CitedLine, new: str) -> str:
    end = old.start + len(text[old.start : old.end].rstrip("\r\n"))
    return text[: old.start] + new + text[end:]
