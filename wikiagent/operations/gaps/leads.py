"""Has a model write a page's lead anew, from the page's own cited lines."""

from typing import Annotated

from pydantic import BaseModel, Field

from wikiagent.catalog import reading
from wikiagent.catalog.sources import source_at
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.markdown.citations import cited_lines, without_marked_citations
from wikiagent.markdown.comments import without_comments
from wikiagent.models import Model, Usage
from wikiagent.operations.gaps.gap import Gap
from wikiagent.operations.ingest.apply import apply
from wikiagent.operations.ingest.plan.schema import Faulty
from wikiagent.templates import template
from wikiagent.vault import Vault


class LeadSentence(BaseModel):
    quote: Annotated[str, Field(max_length=600)]
    text: Annotated[str, Field(max_length=600)]


class NewLead(BaseModel):
    lead: list[LeadSentence] = Field(min_length=1, max_length=6)


def write_lead(vault: Vault, model: Model, gap: Gap) -> tuple[str | None, Usage]:
    """Replace a page's lead. Return the operation, if it changed anything, and the tokens used."""
    with reading(vault) as view:
        text = view.text(gap.path) or ""
        cited = [e.dest for e in view.links_from(gap.path) if e.dest and source_at(view, e.dest)]
    if not (cited and any(cited_lines(text))):
        raise WikiError("by-hand", "It has no cited lines, so its author must bring it up to date.")
    system = template("ingest/lead.md")
    body = without_marked_citations(without_comments(text[frontmatter.read(text).body_start :]))
    room = max(model.room - len(system), 0) // 2
    # The opening has what holds, and the end the latest events.
    prompt = body if len(body) <= 2 * room else f"{body[:room]}\n…\n{body[len(body) - room + 3 :]}"

    def plan(reply: NewLead) -> dict[str, object]:
        return {"source": cited[0], "pages": [{"name": gap.path, **reply.model_dump()}]}

    def faults(reply: NewLead) -> list[str]:
        try:
            apply(vault, plan(reply), allow_secret=False, dry_run=True)
        except Faulty as error:
            return [str(fault).removeprefix("pages[0].") for fault in error.faults]
        return []

    reply = model.ask(system, prompt, NewLead, faults)
    return apply(vault, plan(reply.value), allow_secret=False, dry_run=False).op, reply.usage
