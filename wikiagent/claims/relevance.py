"""Finds the slots that are relevant to a question, or to what a search found."""

import re
from collections.abc import Iterable

from wikiagent.claims import keys
from wikiagent.claims.evidence import marks, mentions
from wikiagent.claims.key_summary import KeySummary
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.state import Slot
from wikiagent.text.words import Analyser


def relevant_slots(
    ledger: Ledger, question: str, hits: Iterable[tuple[str, int, int]] = (), limit: int = 5
) -> list[Slot]:
    """Slots whose key or any value, old ones too, the question names; then those of the hits.

    A hit is a path with its first and last line, best first.
    """
    backed = [mark.slot for hit in hits for mark in marks(ledger, *hit)]
    found = {slot.address.key for slot in backed}
    scores = {
        key: score + (key in found) / 2 for key, score in _key_scores(ledger, question).items()
    }
    best = max(scores.values(), default=0)
    named = sorted((k for k in scores if scores[k] > best - 1), key=lambda k: (-scores[k], k))
    asked = set(keys.words(question))

    def urgency(slot: Slot) -> tuple[int, bool, bool]:
        scope = slot.address.scope
        return -len(asked & {*keys.words(scope)}), bool(scope), slot.state == "current"

    # The many scopes of one key must crowd out neither another key nor a dispute.
    ranked = [
        pair
        for key in named[:limit]
        for pair in enumerate(sorted(ledger.slots_of_key(key), key=urgency))
    ]
    kept = {slot.address for _, slot in sorted(ranked, key=lambda pair: pair[0])[:limit]}
    slots = [slot for _, slot in ranked if slot.address in kept]
    return list({slot.address: slot for slot in (*slots, *backed)}.values())[:limit]


def _key_scores(ledger: Ledger, question: str) -> dict[str, float]:
    """Score each key by how well the question names it, or one of its values."""
    analyser = Analyser(ledger.view.settings.languages)
    asked, folded = set(analyser.query_terms(question)), keys.fold(question)
    starts = {word[:3] for word in keys.words(question)}
    # Only its capital tells a short name, such as Go or US, from a stop word.
    names = set(re.findall(r"(?<=\s)[A-Z][A-Za-z0-9]\b", question))
    scores: dict[str, float] = {}
    for key, values in KeySummary(ledger).values():
        score = 0.0
        # Stemming thousands of keys is slow, so first see whether one could match at all.
        if not key.isascii() or any(start in key for start in starts):
            words = analyser.words(key.replace("_", " "))
            hit = [bool(asked.intersection(word.stems)) for word in words]
            # `app/database` is named by "database", but not by "app" alone.
            if hit and (sum(hit) * 2 > len(hit) or (sum(hit) * 2 == len(hit) and hit[-1])):
                score = sum(hit) + sum(hit) / len(hit)
        candidates = (
            v for v in values if (len(v) > 2 or not v.isascii()) and keys.fold(v) in folded
        )
        said = (mentions(question, v) and asked.intersection(analyser.terms(v)) for v in candidates)
        if any(said) or not names.isdisjoint(values):
            score += 1.5
        if score:
            scores[key] = score
    return scores
