"""A rule of the access matrix that matches nothing, as after a typing slip."""

from collections.abc import Iterator

from wikiagent.catalog.lapses import dead_rules, describe, is_lapsed
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem
from wikiagent.vault.settings import SETTINGS_FILE


def check(run: Inspection) -> Iterator[Problem]:
    for actor, rule in dead_rules(run.view.whole):
        if not is_lapsed(rule):
            message = f"{describe(run.view, actor, rule)} matches nothing. Check its spelling."
            yield Problem(SETTINGS_FILE, 1, message, f"{actor} {rule.place}")
