"""The frame around every page of the site: its header, search box and navigation."""

from functools import cache
from html import escape

from wikiagent.operations.export.publication import Publication
from wikiagent.templates import fill, template
from wikiagent.vault.names import legal_name

HOME, GRAPH = "index.html", "graph.html"


class Frame:
    def __init__(self, publication: Publication, views: list[tuple[str, str, int]]) -> None:
        """`views` has the address, name and count of each place that is listed above the groups."""
        self._publication, self._template = publication, template("site/page.html")
        self.lists: dict[str, str] = {}
        """The place of each group's list, by its heading."""
        for heading in publication.groups:
            place = f"lists/{legal_name(heading, 'slug')}.html"
            while place in self.lists.values():
                place = place.removesuffix(".html") + "_.html"
            self.lists[heading] = place
        groups = [(self.lists[h], h, len(group)) for h, group in publication.groups.items()]
        self._items = views, groups
        self._navigation = cache(self._render_navigation)

    def around(
        self,
        place: str,
        title: str,
        main: str,
        *,
        under: str = "",
        contents: str = "",
        aside: str = "",
    ) -> tuple[str, str]:
        """Return a page's path and whole HTML. One with no `aside` takes the full width.

        `under` is the place in the navigation that the page belongs to.
        """
        site, root = self._publication.title, "../" * place.count("/")
        here, navigation = self._navigation(root, under or place)
        return place, fill(
            self._template,
            language=escape("".join(self._publication.view.settings.languages[:1])),
            title=escape(title if title == site else f"{title} · {site}"),
            site=escape(site),
            root=root,
            here=here,
            navigation=navigation,
            style="" if aside else "wide",
            contents=contents,
            main=main,
            aside=aside,
        )

    def _render_navigation(self, root: str, current: str) -> tuple[str, str]:
        """Return the name of the current place, and the links to all."""

        def item(to: str, words: str, number: int) -> str:
            here = ' aria-current="page"' if to == current else ""
            tally = f"<span>{number:,}</span>" if number else ""
            return f'<a href="{escape(root + to)}"{here}>{escape(words)}{tally}</a>'

        names = (words for items in self._items for to, words, _ in items if to == current)
        lists = ("".join(item(*each) for each in items) for items in self._items)
        return escape(next(names, "Menu")), "<hr>".join(lists)
