"""Renders a block of code, coloured if Pygments knows its language."""

from functools import cache
from html import escape

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

# What Obsidian or a plugin would run, and show the result of.
_SOURCE_OF = {
    "mermaid": "Mermaid diagram",
    "query": "Embedded search",
    "base": "Base",
    "dataview": "Dataview query",
    "dataviewjs": "Dataview script",
    "tasks": "Tasks query",
}
_LONGEST_COLOURED = 100_000


def code_block(code: str, language: str, attributes: str) -> str:
    if language in _SOURCE_OF:
        return (
            f'<figure class="source {language}"{attributes}>'
            f"<figcaption>{_SOURCE_OF[language]}, shown as its source</figcaption>"
            f"<pre><code>{escape(code)}</code></pre></figure>\n"
        )
    lexer = _lexer(language) if len(code) <= _LONGEST_COLOURED else None
    html = highlight(code, lexer, _formatter()) if lexer else escape(code)
    return f"<pre{attributes}><code>{html}</code></pre>\n"


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@cache
def _formatter() -> "HtmlFormatter[str]":
    return HtmlFormatter(nowrap=True, classprefix="t-")
