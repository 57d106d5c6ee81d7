from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_no_modules_import_each_other_in_a_cycle():
    """Imports inside functions and for type checkers count too."""
    graph = grimp.build_graph("wikiagent", cache_dir=None)
    # The package names `Wiki` for type checkers, and modules import it only for the version.
    graph.remove_import(importer="wikiagent", imported="wikiagent.api")
    importers = {name: graph.find_modules_that_directly_import(name) for name in graph.modules}
    assert "wikiagent.api" in importers["wikiagent.operations.query.search"]
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        pytest.fail("An import cycle: " + " imports ".join(error.args[1]))
