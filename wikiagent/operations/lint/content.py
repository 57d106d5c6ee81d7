"""What lint reads from a file's text. Its imports wait, since a warm run reads next to none."""

import re

from wikiagent.text.secrets import find_secrets

# The lines of merge markers; the kind and line of each secret; whether a table may split a link;
# and the packed statements.
Content = tuple[list[int], list[tuple[str, int]], bool, bytes]

_TABLE_RULE = re.compile(r"\|[ \t:]*+-")
_BARRED_LINK = re.compile(r"\[\[[^\[\]|\n]*+(?<!\\)\|")


def examine(text: str) -> Content:
    secrets = [(each.kind, each.line) for each in find_secrets(text)]
    barred = "|" in text and _TABLE_RULE.search(text) and _BARRED_LINK.search(text)
    return _merge_markers(text), secrets, bool(barred), b""


def examine_all(text: str) -> Content:
    return *examine(text)[:3], statements(text)


def statements(text: str) -> bytes:
    from wikiagent.operations.lint.contradictions.statements import entries

    return entries(text)


def _merge_markers(text: str) -> list[int]:
    if "<<<<<<<" not in text and ">>>>>>> " not in text:
        return []
    from bisect import bisect

    from wikiagent.markdown.scan import code_spans

    # A page about git shows markers in a code block. Only fences count: an indent never holds one.
    code = [span for span in code_spans(text) if text.startswith(("```", "~~~"), span[0])]
    lines, line, counted, inside = [], 1, 0, False
    for marker in re.finditer(r"^(?:<{7}(?= |\r?$)|>{7}(?= \w))", text, re.MULTILINE):
        before = bisect(code, (marker.start(), 0))
        if before and marker.start() < code[before - 1][1]:
            continue
        line += text.count("\n", counted, marker.start())
        counted = marker.start()
        if marker[0][0] == "<" or not inside:
            lines.append(line)
        inside = marker[0][0] == "<"
    return lines
