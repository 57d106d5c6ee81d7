"""`graph`."""

import json
from pathlib import Path

import networkx as nx
import pytest

CASES = json.loads((Path(__file__).parents[1] / "markdown/link-cases.json").read_text("utf-8"))


def pairs(found):
    return [[edge["from"], edge["to"]] for edge in found["edges"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_edges_of_each_link_case_in_a_folder_that_is_no_vault(folder, case):
    for path, text in case["files"].items():
        folder.write(path, text)
    before = folder.files()
    found = folder.json("graph")

    assert pairs(found) == sorted(case["edges"])
    assert {end for edge in pairs(found) for end in edge} <= {n["path"] for n in found["nodes"]}
    assert folder.files() == before


@pytest.fixture
def studio(folder):
    """Two triangles that one link joins, a pair apart, and a page alone."""
    links = {
        "a": "b c", "b": "c", "c": "x", "x": "y z", "y": "z", "z": "", "p": "q", "q": "",
        "alone": "", "index": "a b c x y z p q alone", "log": "a p",
    }  # fmt: skip
    for name, targets in links.items():
        folder.write(f"{name}.md", " ".join(f"[[{target}]]" for target in targets.split()))
    return folder


def test_the_shape_leaves_out_the_index_and_the_log(studio):
    found = studio.json("graph")

    assert ["log.md", "p.md"] in pairs(found)
    shape = found["shape"]
    assert shape["hubs"][0] == {"path": "c.md", "incoming": 2, "outgoing": 1}
    assert shape["clusters"] == [["c.md", "b.md", "a.md"], ["z.md", "x.md", "y.md"]]
    assert shape["isolated"] == [["q.md", "p.md"], ["alone.md"]]
    assert shape["bridges"] == [{"path": "c.md", "cuts_off": 2}, {"path": "x.md", "cuts_off": 2}]
    assert "only way to 2 pages  c.md" in studio("graph").out


def test_the_way_between_two_pages(studio):
    assert studio.json("graph", "z", "--to", "a")["path"] == ["z.md", "x.md", "c.md", "a.md"]
    assert "is linked from x.md" in studio("graph", "z", "--to", "a").out
    assert studio.json("graph", "a", "--to", "p", code=1)["path"] == []


def test_a_neighbourhood_as_mermaid_keeps_titles_text(studio):
    studio.write("q.md", "---\ntitle: 'Q\"] <b>%%'\n---\n[[p]]")
    assert studio("graph", "p", "--format", "mermaid").out == (
        'flowchart LR\n  n0["p"]\n  n1["Q#34;#93; #60;b#62;#37;#37;"]\n  n0 <--> n1\n'
    )
    assert len(studio.json("graph", "a", "--depth", "2")["nodes"]) == 4


def test_graphml_loads_in_networkx(studio):
    studio.write("R&D ż.md", "[[a]]")
    loaded = nx.parse_graphml(studio("graph", "--format", "graphml").out)
    assert sorted(map(list, loaded.edges)) == pairs(studio.json("graph"))
    assert loaded.nodes["R&D ż.md"]["label"] == "R&D ż"


def test_a_claims_history(wiki):
    first = wiki.json("claim", "app/db", "SQLite")
    wiki.json("claim", "app/db", "PostgreSQL", "--supersedes", first["id"])
    wiki.json("claim", "app/db", "MySQL")
    drawn = wiki("graph", "--claim", "app/db", "--format", "mermaid").out

    assert 'n0["SQLite (superseded, ' in drawn
    assert "n1 -->|supersedes| n0" in drawn
    assert drawn.count("<-.->|contradicts|") == 1
    assert wiki.json("graph", "--claim", "nothing", code=2)["error"]["code"] == "not-found"


def test_an_empty_folder_has_an_empty_graph(folder):
    assert folder.json("graph")["nodes"] == []
    assert folder.json("graph", "--to", "a", code=2)["error"]["code"] == "usage"
