"""Builds the graph of one key's claims: what replaced what, and what disagrees."""

from wikiagent.catalog.view import View
from wikiagent.claims import report
from wikiagent.claims.ledger import Ledger
from wikiagent.errors import WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.operations.graph.links import Arrow, Node, Relation


def history_of(view: View, key: str) -> tuple[list[Node], list[Arrow]]:
    claims = report.history(Ledger(view), key)
    if not claims:
        raise WikiError(
            "not-found", f"There is no claim of '{key}'. `wiki current` lists the keys."
        )
    paths = {claim.id: claim.path for claim in claims}
    nodes, edges = [], list[Arrow]()
    for claim in claims:
        facts = (claim.scope, claim.state, (claim.start or claim.recorded or "")[:10])
        title = f"{one_line(claim.value, 60)} ({', '.join(filter(None, facts))})"
        nodes.append(Node(claim.path, claim.type, title))
        replaces = "supersedes" if claim.state not in ("proposed", "rejected") else "would replace"
        related = [(id, replaces) for id in claim.supersedes]
        related += [(id, "contradicts") for id in claim.contradicted_by if id < claim.id]
        edges += [Relation(claim.path, paths[id], how) for id, how in related if id in paths]
    return nodes, edges
