"""A source whose file, or whose extracted text, is gone."""

from collections.abc import Iterator

from wikiagent.operations.lint.finding import command
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    view = run.view
    versions = [(source, version) for source in run.sources for version in source.versions]
    texts = view.shas(version.text for _, version in versions)
    for source, version in versions:
        # An earlier version has no raw file if its owner edited that file in place.
        step = "Restore it from git or a backup, or `wiki remove` the source."
        if version.raw and not view.whole.exists(version.raw):
            missing = f"Its source file {version.raw} is missing"
        elif version.text not in texts and not view.hides(version.text):
            missing = f"{version.text}, which quotes are checked against, is missing"
            again = command("ingest", version.raw)
            if view.meta(source.page).get("transcript"):
                step = f"Give the transcript again: `{again} --text FILE`."
            elif version.raw:
                step = f"`wiki lint --fix` or `{again}` reads it again."
        else:
            continue
        line = view.property_line(source.page, "raw" if version == source.latest else "earlier")
        message = f"{missing}. {step}"
        yield Problem(source.page, line, message, version.sha256)
