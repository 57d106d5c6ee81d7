"""Obsidian's rules for links, on small vaults."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from wikiagent.markdown.resolve import has_anchor, link_key, path_key, resolve
from wikiagent.markdown.scan import scan

CASES = json.loads((Path(__file__).parent / "link-cases.json").read_text(encoding="utf-8"))


def follow(files):
    files = {path: text for path, text in files.items() if "/." not in f"/{path}"}
    named = defaultdict(list)
    for path in files:
        named[path_key(path)].append(path)
    scans = {path: scan(text) for path, text in files.items() if path.endswith(".md")}
    broken, anchors, edges = [], [], set()
    for source, page in sorted(scans.items()):
        for link in [] if source.startswith("raw/") else page.links:
            path = resolve(link.target, source, named.__getitem__).path
            if path is None:
                broken.append({"file": source, "line": link.line})
                continue
            if path != source:
                edges.add((source, path))
            if path in scans and not has_anchor(
                link.anchor, scans[path].headings, scans[path].blocks
            ):
                anchors.append({"file": source, "line": link.line})
    return broken, anchors, sorted(map(list, edges))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_link_case(case, newline):
    files = {path: text.replace("\n", newline) for path, text in case["files"].items()}
    assert follow(files) == (case["broken"], case["broken_anchors"], sorted(case["edges"]))


def test_equally_near_files_are_a_tie():
    files = ["b/kiln.md", "a/kiln.md", "a/far/kiln.md"]
    assert resolve("kiln", "c/note.md", lambda key: files) == ("a/kiln.md", True)
    assert resolve("kiln", "b/note.md", lambda key: files) == ("b/kiln.md", False)


def test_a_link_and_every_file_it_can_mean_share_a_key():
    assert resolve("a.md", "n.md", lambda key: ["a.md.md"]).path == "a.md.md"
    assert link_key("x/A.md") == path_key("a.md.md") == path_key("y/a.MD")
    assert link_key("straße") != path_key("STRASSE.md")
