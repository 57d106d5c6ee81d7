"""Two pages or sources that say nearly the same thing with a different value."""

from collections.abc import Iterator

from wikiagent.markdown.escape import one_line
from wikiagent.markdown.frontmatter import strings
from wikiagent.operations.lint.contradictions import Occurrence, Pair
from wikiagent.operations.lint.contradictions.candidates import disagreeing_pairs
from wikiagent.operations.lint.finding import command, finding_id
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault.names import loose

_LINE_FOR_LINE = (".md", ".markdown", ".txt", ".rst")


def check(run: Inspection) -> Iterator[Problem]:
    raw = {source.page: source.latest.raw for source in run.sources}
    texts = {source.page: source.latest.text for source in run.sources}

    def place(side: Occurrence) -> tuple[str, int]:
        """Return the file and line to show: for a source in plain text, those of its raw file."""
        if side.page not in raw:
            return side.page, side.line
        is_text = raw[side.page].lower().endswith(_LINE_FOR_LINE)
        return (raw[side.page], side.line) if is_text else (side.page, 1)

    def page_note(side: Occurrence) -> str:
        """Name the sentence's page in a PDF or a deck, where a line number is of no use."""
        if not raw.get(side.page, "").lower().endswith((".pdf", ".pptx")):
            return ""
        text = run.view.text(texts[side.page]) or ""
        feeds = sum(line.count("\f") for line in text.split("\n", side.line)[: side.line])
        return f" ({raw[side.page]}, page {feeds + 1})"

    found = disagreeing_pairs(run)
    series = _proposed_series(run) if found else []
    for pair in found:
        if _is_recorded(run, pair) or any({side.page for side in pair} <= each for each in series):
            continue
        first, second = pair.first, pair.second
        id = finding_id("possible-contradiction", *sorted(loose(side.sentence) for side in pair))
        path, line = place(second)
        message = (
            f"“{one_line(first.sentence)}”{page_note(first)} but "
            f"{path}:{line}{page_note(second)} says “{one_line(second.sentence)}” "
            f"Record the disagreement, or dismiss it:\n"
            f"{command('contradict', first.page, second.page)}\n{command('lint', '--dismiss', id)}"
        )
        yield Problem(*place(first), message, id=id)


def _proposed_series(run: Inspection) -> list[set[str]]:
    """Return the groups of pages proposed to replace each other, which `review.md` lists."""
    if not run.view.values("proposed"):
        return []
    from wikiagent.operations.lint.claim_checks import ledger_of

    series: list[set[str]] = []
    for proposal in ledger_of(run).relations.proposals:
        if proposal.relation == "supersedes" and proposal.state == "proposed":
            ends = {proposal.page, proposal.other}
            joined = ends.union(*(each for each in series if each & ends))
            series = [joined, *(each for each in series if not each & ends)]
    return series


def _is_recorded(run: Inspection, pair: Pair) -> bool:
    """Return whether a relation, or claims that quote the pages, record the disagreement."""
    pages = {pair.first.page, pair.second.page}
    for page in pages:
        for edge in run.view.links_to(page, ("contradicts", "contradicted_by")):
            if {edge.source, page} == pages:
                return True
    if not run.records:
        return False
    claims = [_claims_on(run, pair.first), _claims_on(run, pair.second)]
    return all(claims) or any(path in run.superseded for paths in claims for path in paths)


def _claims_on(run: Inspection, side: Occurrence) -> set[str]:
    """Return the claims that rest on this sentence, by their quote or else by their value."""
    found = set()
    sentence = side.sentence.casefold().rstrip(".")
    for edge in run.view.links_to(side.page):
        if edge.source in run.records:
            meta = run.view.meta(edge.source)
            for words in strings(meta.get("quote")) or strings(meta.get("value")):
                words = " ".join(words.casefold().split()).rstrip(".")
                if words in sentence or sentence in words:
                    found.add(edge.source)
    return found
