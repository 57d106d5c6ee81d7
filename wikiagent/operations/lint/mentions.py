"""Finds the pages that mention a page without linking it, in one pass over the vault."""

import re
from collections import defaultdict
from collections.abc import Collection

from wikiagent.markdown import frontmatter
from wikiagent.markdown.links import WIKILINK
from wikiagent.markdown.scan import code_spans
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.text.scripts import UNSPACED

_MOST = 3
_FEWEST_BYTES = 6  # A shorter name is too often an ordinary word.
_UNSPACED = re.compile(f"[{UNSPACED}]{{2,}}")
_WORDS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))


def mentions_of(run: Inspection, paths: Collection[str]) -> dict[str, list[tuple[str, int]]]:
    """Return, for each page, the first few paths and lines where its name is plain text."""
    targets = set(paths)
    # A text is searched for a name only if it has the name's clue: its two longest words.
    waiting: dict[bytes, dict[bytes, list[tuple[str, str]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for name, path in run.names.rows:
        words = sorted(_clues(name), key=lambda clue: (-len(clue), clue))
        if path in targets and words and len(name.encode()) >= _FEWEST_BYTES and not name.isdigit():
            waiting[words[0]][words[:2][-1]].append((name, path))

    found: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for page in run.pages:
        if page.path in run.records or page.unreadable:
            continue
        text = run.view.text(page.path) or ""
        clues, prose = set(_clues(text.lower())), None
        flat = None
        for first in waiting.keys() & clues:
            for second in waiting[first].keys() & clues:
                names = waiting[first][second]
                names[:] = [each for each in names if len(found[each[1]]) < _MOST]
                for name, path in names:
                    known = any(source == page.path for source, _ in found[path])
                    flat = flat or _flat(text.lower())
                    if path == page.path or known or _flat(name) not in flat:
                        continue
                    prose = prose or _prose(text)
                    if mention := _pattern(name).search(prose):
                        found[path].append((page.path, prose.count("\n", 0, mention.start()) + 1))
    return found


def _flat(text: str) -> bytes:
    """Return the text's words with one space between them, for a quick search."""
    return b" ".join(text.encode(errors="replace").translate(_WORDS).split())


def _clues(text: str) -> list[bytes]:
    """Return the text's words and, where a script has no spaces, its pairs of characters."""
    if not text.isascii():
        pairs = [run[at : at + 2] for run in _UNSPACED.findall(text) for at in range(len(run) - 1)]
        text = re.sub(r"[^\x00-\x7f\w]", " ", " ".join([_UNSPACED.sub(" ", text), *pairs]))
    return text.encode(errors="replace").translate(_WORDS).split()


def _pattern(name: str) -> re.Pattern[str]:
    words = r"[\W_]{1,3}".join(map(re.escape, name.split()))
    return re.compile(words if _UNSPACED.search(name) else rf"(?<!\w){words}(?!\w)", re.IGNORECASE)


def _prose(text: str) -> str:
    """Return the text, line for line, without frontmatter, code, math and links."""
    pieces: list[str] = []
    done = 0
    for start, end in [(0, (frontmatter.bounds(text) or (0, 0, 0))[2]), *code_spans(text)]:
        pieces += text[done:start], "\0" * 4 + "\n" * text.count("\n", start, end)
        done = end
    return WIKILINK.sub("\0" * 4, "".join(pieces) + text[done:])
