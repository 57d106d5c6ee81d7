"""markdownify, with this project's lists and tables."""

import re
from textwrap import indent
from typing import Any

from markdownify import MarkdownConverter

from wikiagent.formats.html_lists import LABEL
from wikiagent.formats.notation import item_marker


class _Converter(MarkdownConverter):
    def convert_li(self, el: Any, text: str, parent_tags: set[str]) -> str:
        found = LABEL.match(text := text.strip())
        if not (text := text[found.end() :].lstrip() if found else text):
            return "\n"
        marker = item_marker(found[2] if found else "")
        # An item's own list follows it at once, though its words were in a paragraph.
        first, _, rest = re.sub(r"\n\n(?=(?:-|\d+[.)]) )", "\n", text, count=1).partition("\n")
        return f"{marker}{first}\n{indent(rest, ' ' * (marker.index(' ') + 1))}".rstrip() + "\n"

    def convert_td(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return " " + " ".join(text.split()).replace("|", r"\|") + " |"

    convert_th = convert_td


def convert(html: str) -> str:
    converter = _Converter(
        heading_style="ATX",
        strip=["a", "img", "video", "b", "strong", "i", "em"],
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    text = LABEL.sub(lambda label: label[2] and f"{label[2]} ", converter.convert(html))
    return re.sub(r"(?m)(?:^ (?=\[)|(?<=\S ) +(?=\[))?(\[[ x]\] ) *", r"\1", text)
