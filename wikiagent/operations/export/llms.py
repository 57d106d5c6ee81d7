"""Exports llms.txt (see llmstxt.org), the pages that it links, and all of them in one file."""

from collections.abc import Iterator

from wikiagent.markdown.escape import inline
from wikiagent.operations.export import markdown
from wikiagent.operations.export.publication import Publication
from wikiagent.templates import template


def files(publication: Publication) -> Iterator[tuple[str, bytes]]:
    linker = markdown.linker_for(publication)
    head = template("site/llms.md", title=inline(publication.title)).strip()
    yield "llms.txt", "\n\n".join([head, *markdown.listing(publication, linker)]).encode() + b"\n"
    yield from markdown.pages(publication, linker)

    whole = bytearray(f"{head}\n".encode())
    for path, entry in publication.entries.items():
        text = markdown.page_text(publication, linker, entry, "")
        whole += f"\n---\n\nPage: {linker.link(path)}\n\n{text}".encode()
    yield "llms-full.txt", bytes(whole)
