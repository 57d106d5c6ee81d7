"""A link that leads to no file."""

from collections.abc import Iterator

from wikiagent.operations.lint.finding import Problem
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.repairs.meant import repairable


def check(run: Inspection) -> Iterator[Problem]:
    if not run.broken:
        return
    near = run.near_names
    for edge in run.broken:
        meant, likely = near[edge.target]
        if len(meant) == 1 and repairable(run, edge, meant[0]):
            step = f"It means {meant[0]}: run `wiki lint --fix`."
        elif others := [path for path in meant[:3] or likely if path != edge.source]:
            step = f"Did you mean {' or '.join(others)}?"
        else:
            step = "Create it, or correct the link."
        yield Problem(
            edge.source, edge.line, f"No file is named '{edge.target}'. {step}", edge.target
        )
