"""Two keys that may be one, which would hide a conflict between them."""

import json
from collections.abc import Iterator

from wikiagent.claims.keys import similar_pairs
from wikiagent.operations.lint.claim_checks import ledger_of
from wikiagent.operations.lint.inspection import Inspection, digest
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    ledger, view = ledger_of(run), run.view
    if len(keys := ledger.all_keys()) < 2:
        return
    for pair in view.memo("similar keys", digest(keys), lambda: similar_pairs(keys)):
        short, long = sorted(pair, key=len)
        if paths := [s.claim.path for slot in ledger.slots_of_key(short) for s in slot.history]:
            alias = " = ".join(json.dumps(key, ensure_ascii=False) for key in (short, long))
            message = (
                f"The keys {short} and {long} look alike, and a conflict between them would not "
                f"show. If they are one, add this under [claims.aliases] in wiki.toml:\n{alias}"
            )
            line = view.property_line(paths[0], "key")
            yield Problem(paths[0], line, message, id=digest("similar-key", short, long))
