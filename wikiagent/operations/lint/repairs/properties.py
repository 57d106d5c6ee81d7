"""Repairs frontmatter: invalid YAML, a missing block, and a summary that the index holds."""

import re

from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.operations.lint.descriptions import descriptions
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.repairs.draft import RepairDraft
from wikiagent.operations.lint.repairs.yaml_lines import mend_frontmatter

# What another block of properties starts with: ours must not become a second one.
_BLOCK_LIKE = re.compile(r"\s*(?:---|\+\+\+|[a-z_]+: .*\n\s*(?:[a-z_]+:|---))")


def mend_yaml(draft: RepairDraft) -> None:
    """Mend each page's invalid YAML, where it is clear what was meant."""
    run = draft.run
    for page in run.files.values() if "bad-frontmatter" in run.rules else ():
        if (
            page.error
            and page.error_line
            and (result := mend_frontmatter(run.view.text(page.path) or ""))
        ):
            text, notes = result
            repairs = [Repair("bad-frontmatter", page.path, line, f"{why}.") for line, why in notes]
            draft.write(page.path, text, repairs)


def add_missing(draft: RepairDraft) -> None:
    """Add missing frontmatter and summaries, from the page's folder and the index's words alone."""
    run = draft.run
    settings = run.view.settings
    lacking = [page for page in run.pages if not page.error and not page.summary]
    described = descriptions(run) if lacking else {}
    for page in lacking:
        rule = "missing-summary" if page.frontmatter else "missing-frontmatter"
        summary = described.get(page.path)
        if rule not in run.rules or (page.frontmatter and not summary):
            continue
        text = run.view.text(page.path) or ""
        if page.frontmatter:
            if run.view.meta(page.path).get(settings.property_name("summary")):
                continue
            values: dict[str, object] = {"summary": summary}
            message = "Took the summary from the index."
        elif _BLOCK_LIKE.match(text):
            continue
        else:
            type = settings.type_names.get(page.type, page.type) or None
            values = {"type": type, "summary": summary, "tags": []}
            message = "Added frontmatter" + (", with the index's summary." if summary else ".")
        try:
            text = frontmatter.patch(
                text, {settings.property_name(k): v for k, v in values.items()}
            )
        except WikiError:
            continue
        draft.write(page.path, text, [Repair(rule, page.path, 1, message)])
