"""`query --save`: files an answer as an analysis, with links to all that it rests on."""

import re

from wikiagent.catalog.change import Change
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.sources import source_at
from wikiagent.catalog.view import View
from wikiagent.claims.state import LIVE
from wikiagent.claims.synthesis import remember_grounds
from wikiagent.errors import Refused
from wikiagent.markdown import sections
from wikiagent.markdown.citations import passage_anchor
from wikiagent.markdown.escape import blockquote, inline, one_line
from wikiagent.operations.query.citations import Citation, captions
from wikiagent.operations.query.draft import AnswerDraft
from wikiagent.operations.query.lead import LeadLine
from wikiagent.operations.query.passage_text import as_prose
from wikiagent.text.secrets import redact
from wikiagent.vault import Vault
from wikiagent.vault.names import stem
from wikiagent.write import land, writing
from wikiagent.write.result import Written

_MARKER = "answer"


def file_answer(
    vault: Vault, question: str, draft: AnswerDraft, model: str | None, dry_run: bool
) -> tuple[Written, str]:
    """Saves an answer as a page, and returns what was written and the page's path.

    Saving the same question again renews the answer, and keeps what was written around it.
    """
    question = one_line(redact(question), 300)
    with writing(vault, dry_run=dry_run) as change:
        view = change.view
        pages = list(dict.fromkeys(citation.page for citation in draft.citations))
        told = [
            p
            for line in (*(line for line, _ in draft.lines), *draft.asides)
            for p in (
                *line.pages,
                *([line.claim.path] if line.claim else []),
                *([line.evidence.page] if line.evidence else []),
            )
        ]
        body = _body(change, draft, model)
        properties: dict[str, object] = {
            "question": _as_property(question),
            "answered_by": model,
            "sources": [link for link in map(change.link, pages) if link.startswith("[[")],
        }
        if _is_private(change, [*pages, *told]):
            properties["private"] = True
        if earlier := saved_before(view, question):
            path = earlier[0]
            change.revise(
                path, sections.with_generated(view.text(path) or "", _MARKER, body), properties
            )
        else:
            text = sections.with_generated(f"# {inline(question)}\n", _MARKER, body)
            summary = f"A saved answer, drawn from {draft.citations[0].title}"
            summary += f" and {len(pages) - 1} more." if len(pages) > 1 else "."
            path = change.create("analysis", question, summary, text, properties)
        remember_grounds(change, [path])
        return land(change, "query", "(private)" if "private" in properties else question), path


def saved_before(view: View, question: str) -> list[str]:
    """Returns the pages that hold a saved answer to this question."""
    question = one_line(redact(question), 300)
    return [
        p for p in view.named(question) if view.meta(p).get("question") == _as_property(question)
    ]


def _as_property(question: str) -> str:
    return inline(question) if "[" in question else question


def _is_private(change: Change, paths: list[str]) -> bool:
    """An answer is no more public than the pages that it quotes."""
    view = change.view
    pages = list(filter(None, map(view.page, paths)))
    if view.settings.access.values:
        from wikiagent.catalog.visibility import restricted_paths, with_dependants
        from wikiagent.vault.access import matrix

        closed = with_dependants(view.whole, restricted_paths(view.whole, matrix(view.settings)))
        if found := next((page.path for page in pages if page.path in closed), None):
            raise Refused(
                "restricted",
                f"The answer quotes {found}, which not everyone may read, so it was not saved. "
                "Ask without --save, and put it where it belongs with `wiki save`.",
            )
    return any(shared_view(view).hides(page.path) or page.confidential for page in pages)


def _body(change: Change, draft: AnswerDraft, model: str | None) -> str:
    blocks = [_lead_markdown(change, draft.lines)]
    if model:
        blocks.append(f"Written by {inline(model)}. Each citation was checked against its passage.")
    blocks.append("## Evidence")
    above = captions(draft.citations)
    for citation in draft.citations:
        blocks += [above.get(citation.number, ""), _citation_markdown(change, citation)]
    if draft.asides:
        blocks += ["## Also", _lead_markdown(change, [(line, []) for line in draft.asides])]
    return "\n\n".join(filter(None, blocks))


def _lead_markdown(change: Change, lines: list[tuple[LeadLine, list[int]]]) -> str:
    lead = []
    for line, numbers in lines:
        links = [change.link(path) for path in line.pages]
        # With this link, lint says so when the saved answer goes out of date.
        if line.claim and line.claim.state in LIVE:
            links.append(change.link(line.claim.path, "record"))
        marks = [f"({', '.join(map(str, numbers))})"] if numbers else []
        text = " ".join([inline(redact(line.text)), *marks, *links])
        lead.append(f"- {text}" if line.indent else f"\n{text}")
    return "\n".join(lead).strip()


def _citation_markdown(change: Change, citation: Citation) -> str:
    place = f"line {citation.line}"
    if citation.pdf_page and citation.raw:
        anchor = f"page={citation.pdf_page}" if citation.raw.lower().endswith(".pdf") else ""
        place = change.link(citation.raw, f"page {citation.pdf_page}", anchor)
    elif citation.path == citation.raw:
        place = change.link(citation.path, place)
    elif citation.path != citation.page:
        place += " of its text"
    state = "" if citation.state == "current" else f" ({citation.state})"
    dated = f", dated {citation.date}" if citation.date else ""
    link = change.link(citation.page)
    source = source_at(change.view, citation.page) if citation.path != citation.page else None
    if source and citation.state in LIVE:
        anchor = passage_anchor(source.latest.sha256, citation.line)
        link = change.link(citation.page, stem(citation.page), anchor)
    head = f"**{citation.number}.** {link}, {place}{dated}{state}"
    # In an inert quotation, a list's dash would show as `\-`.
    words = re.sub(r"(?m)^( *)[-*+] ", r"\1• ", as_prose(citation))
    # Words that no longer hold are linked, and not spread to another page.
    return f"{head}\n\n{blockquote(redact(words))}" if citation.state in LIVE else head
