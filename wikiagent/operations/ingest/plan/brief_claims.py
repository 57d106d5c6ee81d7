"""Chooses the claims that a brief shows: those whose subject its source speaks of."""

from wikiagent.claims.evidence_date import evidence_date
from wikiagent.claims.key_summary import KeySummary
from wikiagent.claims.ledger import Ledger
from wikiagent.markdown.escape import one_line
from wikiagent.reconcile.later import KeySubject, by_stem
from wikiagent.reconcile.pairs import Pairs
from wikiagent.text.words import Analyser

_WEIGHED, _STATEMENTS = 60, 40


def relevant_claims(ledger: Ledger, page: str, lines: range) -> tuple[list[str], int]:
    """Return a row for each claim that these lines bear on, best first, and count other keys."""
    pairs = Pairs(ledger)
    own, rows = pairs.audiences.of(page), []
    ranked = _ranked(pairs, page, lines)
    for key in ranked:
        for judged in ledger.exact_slot(key, own.scope).history:
            claim, state = judged.claim, judged.state
            if (judged.live or state == "proposed") and own.within(pairs.audiences.of(claim.path)):
                about = f"id {claim.id}, {state}"
                if state == "proposed" and claim.supersedes:
                    about += f", to replace {' and '.join(claim.supersedes)}"
                date = f", as of {evidence_date(pairs.dates, claim)}" if claim.seal else ""
                rows.append(f"- {claim.key} = {one_line(claim.value, 100)} ({about}){date}")
    known = (row for row in KeySummary(ledger).rows() if own.within(pairs.audiences.of(row.path)))
    return rows, len({ledger.address(row.key).key for row in known}.difference(ranked))


def _ranked(pairs: Pairs, page: str, lines: range) -> list[str]:
    analyser = Analyser(pairs.view.settings.languages)
    subjects = [
        (key, KeySubject(analyser, key, value))
        for key, values in KeySummary(pairs.ledger).values()
        for value in values[:5]
    ]
    sides = pairs.statements(page).within(lines.start, lines.stop - 1) if subjects else ()
    having = by_stem(analyser, sides)

    def rough(subject: KeySubject) -> float:
        # A source that replaces "Redis 5" says only "Redis".
        names = [stem for stem in subject.value_stems if not stem.isdigit()]
        of_key, of_value = (
            sum(stem in having for stem in stems) / max(len(stems), 1)
            for stems in (subject.stems, names)
        )
        return of_key + of_value**2 if of_key >= 0.5 or of_value >= 0.6 else 0

    def closest(subject: KeySubject) -> float:
        lists = sorted((having.get(s, []) for s in (*subject.value_stems, *subject.stems)), key=len)
        sides = list(dict.fromkeys(side for each in lists for side in each))[:_STATEMENTS]
        return max(map(subject.worth, sides), default=0)

    near = sorted((each for each in subjects if rough(each[1])), key=lambda e: (-rough(e[1]), e[0]))
    near = sorted(near[:_WEIGHED], key=lambda each: -rough(each[1]) - 3 * closest(each[1]))
    return list(dict.fromkeys(key for key, _ in near))
