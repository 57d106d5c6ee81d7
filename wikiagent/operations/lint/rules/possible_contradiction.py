"""Two pages or sources that say nearly the same thing with a different value."""

from collections.abc import Iterator

from wikiagent.markdown.escape import one_line
from wikiagent.markdown.frontmatter import strings
from wikiagent.operations.lint.contradictions import Occurrence, Pair
from wikiagent.operations.lint.contradictions.candidates import pairs
from wikiagent.operations.lint.finding import command, finding_id
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault.names import loose

_LINE_FOR_LINE = (".md", ".markdown", ".txt", ".rst")


def check(run: Inspection) -> Iterator[Problem]:
    raw = {source.page: source.latest.raw for source in run.sources}
    texts = {source.page: source.latest.text for source in run.sources}

    def place(said: Occurrence) -> tuple[str, int]:
        if said.page not in raw:
            return said.page, said.line
        is_text = raw[said.page].lower().endswith(_LINE_FOR_LINE)
        return (raw[said.page], said.line) if is_text else (said.page, 1)

    def sheet(said: Occurrence) -> str:
        """In a PDF or a deck, a reader looks for a page, not a line."""
        if not raw.get(said.page, "").lower().endswith((".pdf", ".pptx")):
            return ""
        text = run.view.text(texts[said.page]) or ""
        feeds = sum(line.count("\f") for line in text.split("\n", said.line)[: said.line])
        return f" ({raw[said.page]}, page {feeds + 1})"

    found = pairs(run)
    series = _proposed_series(run) if found else []
    for pair in found:
        if _recorded(run, pair) or any({said.page for said in pair} <= each for each in series):
            continue
        first, second = pair.first, pair.second
        id = finding_id("possible-contradiction", *sorted(loose(said.sentence) for said in pair))
        path, line = place(second)
        message = (
            f"“{one_line(first.sentence)}”{sheet(first)} but {path}:{line}{sheet(second)} says "
            f"“{one_line(second.sentence)}” "
            f"Record the disagreement, or dismiss it:\n"
            f"{command('contradict', first.page, second.page)}\n{command('lint', '--dismiss', id)}"
        )
        yield Problem(*place(first), message, id=id)


def _proposed_series(run: Inspection) -> list[set[str]]:
    """Groups of pages that are proposed to replace each other, which `review.md` already lists."""
    if not run.view.values("proposed"):
        return []
    from wikiagent.operations.lint.claim_checks import ledger_of

    series: list[set[str]] = []
    for proposal in ledger_of(run).pages.proposals:
        if proposal.relation == "supersedes" and proposal.state == "proposed":
            ends = {proposal.page, proposal.other}
            joined = ends.union(*(each for each in series if each & ends))
            series = [joined, *(each for each in series if not each & ends)]
    return series


def _recorded(run: Inspection, pair: Pair) -> bool:
    """Whether a relation between the pages, or claims that quote them, already tell the story."""
    pages = {pair.first.page, pair.second.page}
    for page in pages:
        for edge in run.view.links_from(page):
            if edge.prop in ("contradicts", "contradicted_by") and {page, edge.dest} == pages:
                return True
    claims = [_claims_on(run, pair.first), _claims_on(run, pair.second)]
    return all(claims) or any(path in run.superseded for paths in claims for path in paths)


def _claims_on(run: Inspection, said: Occurrence) -> set[str]:
    """The claims that rest on this sentence: by their quote or, with none, by their value."""
    found = set()
    sentence = said.sentence.casefold().rstrip(".")
    for edge in run.view.links_to(said.page):
        if edge.source in run.records:
            meta = run.view.meta(edge.source)
            for words in strings(meta.get("quote")) or strings(meta.get("value")):
                words = " ".join(words.casefold().split()).rstrip(".")
                if words in sentence or sentence in words:
                    found.add(edge.source)
    return found
