"""Renders the HTML that a person typed in a page. A tag that is not harmless is shown as text."""

import re
from functools import cache
from html import escape
from html.parser import HTMLParser

import nh3

from wikiagent.markdown.links import Link
from wikiagent.operations.export.site.body import formulas
from wikiagent.operations.export.site.body.marks import SCHEMES, address_mark, is_allowed
from wikiagent.operations.export.site.body.media import on_the_web, picture

_TAGS = frozenset(
    """a abbr b bdi big blockquote br caption center cite code col colgroup dd del details dfn div
    dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre q rp rt ruby s
    samp small span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var
    wbr""".split()  # noqa: SIM905
)
_EMBEDS = ("img", "audio", "video", "source", "iframe")
# No class or id, with which a page could pass itself off as the site.
_ATTRIBUTES = frozenset(
    ("align", "color", "colspan", "dir", "lang", "open", "rowspan", "start", "style", "title")
)
_STYLES = frozenset(
    """background background-color border border-radius color font-family font-size font-style
    font-variant font-weight padding text-align text-decoration vertical-align width""".split()  # noqa: SIM905
)
_TAG = re.compile(r"""</?([A-Za-z][\w-]*+)(?:"[^"]*+"|'[^']*+'|[^<>"'])*+>""")


def typed(html: str, links: list[Link]) -> str:
    """Return typed HTML with its harmless tags kept, the others as text, and its links marked."""
    pieces: list[str] = []
    at = 0
    for tag in _TAG.finditer(html):
        pieces += html[at : tag.start()].replace("<", "&lt;"), _tag(tag, links)
        at = tag.end()
    return "".join(pieces) + html[at:].replace("<", "&lt;")


def is_shown_as_text(html: str) -> bool:
    """Return whether a block of typed HTML starts with a tag that is not rendered."""
    first = _TAG.match(html.lstrip())
    return not first or first[1].lower() not in (*_TAGS, *_EMBEDS)


def without_tags(html: str) -> str:
    return html if is_shown_as_text(html) else _TAG.sub(" ", html)


def sanitized(html: str) -> str:
    """Return a whole page's HTML with every tag closed, and nothing in it that could run."""
    return _cleaner().clean(html)


def _tag(tag: re.Match[str], links: list[Link]) -> str:
    name = tag[1].lower()
    if name not in _TAGS and name not in _EMBEDS:
        return escape(tag[0])
    if tag[0].startswith("</"):
        return f"</{name}>" if name in _TAGS else ""
    given = _TagReader(tag[0]).attributes
    url = given.get("href" if name == "a" else "src", "").strip()
    if name in _EMBEDS:
        if not url or name == "iframe":
            return url and on_the_web(url, "Embedded page")
        size = "x".join(filter(str.isdigit, (given.get("width", ""), given.get("height", ""))))
        wide = given.get("width", "").isdigit()
        return picture(links, url, given.get("alt", "") + (f"|{size}" if wide else ""))
    kept = {key: value for key, value in given.items() if key in _ATTRIBUTES}
    if name == "a" and url and is_allowed(url):
        kept["href"] = address_mark(links, url)
    return f"<{name}" + "".join(f' {key}="{escape(value)}"' for key, value in kept.items()) + ">"


class _TagReader(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.attributes: dict[str, str] = {}
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = {name: value or "" for name, value in attrs}


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(formulas.ATTRIBUTES) for tag in formulas.TAGS}
    attributes["*"] = {*_ATTRIBUTES, "class", "id"}
    attributes["a"], attributes["li"] = {"href"}, {"value"}
    attributes["input"] = {"type", "checked", "disabled", "aria-label"}
    return nh3.Cleaner(
        tags={*_TAGS, *formulas.TAGS, "input", "section"},
        attributes=attributes,
        link_rel=None,
        url_schemes=set(SCHEMES),
        filter_style_properties=set(_STYLES),
    )
