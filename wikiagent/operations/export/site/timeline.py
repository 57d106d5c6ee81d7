"""Renders each key's claims in order of time, with its conflicts side by side."""

from html import escape
from itertools import groupby
from urllib.parse import quote

from wikiagent.claims.report import ClaimInfo
from wikiagent.claims.state_types import LIVE, ClaimState
from wikiagent.markdown.escape import unescape
from wikiagent.operations.export.linking import Linker
from wikiagent.operations.export.publication import Publication
from wikiagent.operations.export.site.parts import badge, link

PAGE = "decisions.html"


def url(claim: ClaimInfo) -> str:
    return f"{PAGE}#{quote(_anchor(claim))}"


def state_of(history: list[ClaimInfo]) -> ClaimState:
    """Returns the worst state among a slot's live claims or, with none, that of its last claim."""
    states = {claim.state for claim in history}
    return next((state for state in reversed(LIVE) if state in states), history[-1].state)


def name(claim: ClaimInfo) -> str:
    scope = f' <span class="scope">in {escape(claim.scope)}</span>' if claim.scope else ""
    return f"<code>{escape(claim.key)}</code>{scope}"


def timeline(history: list[ClaimInfo], publication: Publication, linker: Linker) -> str:
    """Renders the claims of one slot, newest first."""
    steps = []
    for disputed, claims in groupby(reversed(history), lambda claim: claim.state == "conflict"):
        cards = [(claim, _card(claim, publication, linker)) for claim in claims]
        if disputed:
            rivals = "".join(f"<div>{card}</div>" for _, card in reversed(cards))
            steps.append(f'<li class="conflict"><div class="rivals">{rivals}</div></li>')
        else:
            steps += [f'<li class="{claim.state}">{card}</li>' for claim, card in cards]
    # Every claim's page links here by its own spelling of the key.
    anchors = "".join(f'<a id="{escape(a)}"></a>' for a in dict.fromkeys(map(_anchor, history)))
    head = f"<h3>{name(history[-1])} {badge(state_of(history))}</h3>"
    return f'<div class="slot">{anchors}{head}\n<ol class="timeline">{"".join(steps)}</ol></div>\n'


def _anchor(claim: ClaimInfo) -> str:
    return f"{claim.key}@{claim.scope}".removesuffix("@").replace(" ", "-")


def _card(claim: ClaimInfo, publication: Publication, linker: Linker) -> str:
    start, end = ((moment or "")[:10] for moment in (claim.start or claim.recorded, claim.end))
    facts = [escape(f"{start} to {end}" if end and end != start else start), escape(claim.by)]
    facts += [
        link(linker.url(p, ""), publication.entries[p].title)
        for p in claim.sources
        if p in publication.entries
    ]
    stated = claim.quote.startswith(claim.key) and claim.value in unescape(claim.quote)
    lines = [
        f'<p class="value">{link(linker.url(claim.path, ""), claim.value)}'
        + ("" if claim.state in ("current", "conflict") else f" {badge(claim.state)}")
        + "</p>",
        f"<blockquote>{escape(claim.quote)}</blockquote>" if claim.quote and not stated else "",
        *(f"<p>{escape(note)}</p>" for note in (claim.reason, *claim.notes) if note),
        f'<p class="facts">{" · ".join(filter(None, facts))}</p>',
    ]
    return "".join(lines)
