"""Which of the wiki's pages a source is about, judged by where it uses their names."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from wikiagent.catalog.view import Page, View
from wikiagent.markdown.frontmatter import strings
from wikiagent.operations.ingest.builtin.mentions import Concordance, Mention
from wikiagent.operations.ingest.plan.checker import Checker
from wikiagent.sources.text import SourceText
from wikiagent.text.words import Analyser, fold, is_unspaced, spans
from wikiagent.vault.names import stem

# Pages that are named for their role in a vault, not for a subject.
_GENERIC_NAMES = re.compile("home|readme|overview|notes?|todo|inbox|introduction|summary|untitled")


class MentionedPage(NamedTuple):
    path: str
    mentions: list[Mention]
    score: float


def mentioned_pages(
    checker: Checker, source: SourceText, concordance: Concordance, *, eager: bool = False
) -> list[MentionedPage]:
    """Return the pages that a source is about, with its mentions of each.

    Best first. With `eager`, one passing mention of a common word is enough.
    """
    view, found = checker.change.view, []
    # The longer the source, the more often a common word must come up to be its subject.
    often = 1 if eager else 1 + int(math.sqrt(len(concordance.statements)) / 5)
    for path in checker.page_index.starting_with(concordance.roots, concordance.languages):
        page = view.page(path)
        if not page or checker.audiences.obstacle(source.path, path):
            continue
        mentions: dict[tuple[int, str], Mention] = {}
        score = 0.0
        # The built-in planner adds to a page by its path, which is no name.
        planned = [name for name in checker.page_index.new_names[path] if name != path]
        for name in names_of(view, page, concordance.languages, planned):
            # `Rate limiting` has its capital only because it is a title.
            is_phrase = " " in name and name[1:].islower()
            proper = page.type in ("entity", "project", "person") and not is_phrase
            hits = concordance.find(name, proper=proper)
            rare = _is_distinctive(name) or (proper and any(m.start for m in hits))
            if not (page.type or eager) and (name.islower() or not rare):
                # With no type to say that a page is about its title, a common word proves little.
                titled = fold(name) in fold(source.title)
                share = 7 if len(spans(name)) == 1 else 30
                dwelt_on = len(hits) >= max(2, len(concordance.statements) / share)
                capital = any(m.start and m.statement.text[m.start].isupper() for m in hits)
                hits = hits if titled or dwelt_on or (capital and often == 1) else []
            if hits and len(hits) >= (1 if rare else often):
                score += (2 if rare else 1) * (1 + math.log(len(hits)))
                mentions |= {(m.statement.line, m.statement.text): m for m in hits}
        if mentions:
            found.append(MentionedPage(path, [mentions[key] for key in sorted(mentions)], score))
    return sorted(_outermost(found), key=lambda mentioned: -mentioned.score)


def names_of(
    view: View, page: Page, languages: tuple[str, ...] = (), more: Sequence[str] = ()
) -> list[str]:
    """Return the names that a text may call a page by: its file name, title and aliases."""
    meta = view.meta(page.path)
    aliases = strings(meta.get(view.settings.property_in(meta, "aliases")))
    small = Analyser(("en", *languages)).stop_words
    short = page.title.partition(" (")[0]
    names = {
        fold(n).replace("-", " "): n for n in (stem(page.path), short, page.title, *aliases, *more)
    }
    return [
        name
        for key, name in names.items()
        if len(key) > 1 and any(map(str.isalpha, key)) and not _GENERIC_NAMES.fullmatch(key)
        if key not in small or name.isupper()
    ]


def _is_distinctive(name: str) -> bool:
    if is_unspaced(name):
        return len(name) > 2
    return len(spans(name)) > 1 or not name[1:].islower()


def _outermost(found: list[MentionedPage]) -> list[MentionedPage]:
    """Drop mentions inside longer ones: `Visual Studio Code` does not mention `Visual Studio`."""
    spanned: dict[str, list[Mention]] = {}
    for mention in (mention for mentioned in found for mention in mentioned.mentions):
        spanned.setdefault(mention.statement.text, []).append(mention)

    def inside(inner: Mention) -> bool:
        return any(
            m.start <= inner.start and inner.end <= m.end and m[1:] != inner[1:]
            for m in spanned[inner.statement.text]
        )

    kept = (c._replace(mentions=[m for m in c.mentions if not inside(m)]) for c in found)
    return [mentioned for mentioned in kept if mentioned.mentions]
