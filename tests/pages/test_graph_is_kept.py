"""After any sequence of `mv` and `merge`, the link graph is the same but for the renaming."""

import os
import posixpath
import random
from collections import defaultdict
from urllib.parse import quote

import pytest

from wikiagent.errors import WikiError
from wikiagent.markdown.resolve import has_anchor, path_key, resolve
from wikiagent.markdown.scan import scan

NAMES = ["kiln", "Kiln", "clay", "Żar", "a b", "it's", "v1.2", "Claude", "talk"]
FOLDERS = ["wiki", "wiki/a", "wiki/b", "wiki/a/b", "wiki/ab"]
GENERATED = {f"wiki/{name}.md" for name in ("index", "log", "current", "review")}
SEEDS = int(os.environ.get("WIKI_TEST_SEEDS", "8"))


def any_path(rng):
    return f"{rng.choice(FOLDERS)}/{rng.choice(NAMES)}.md"


def any_link(rng, source, paths):
    dest = rng.choice(paths)
    relative = posixpath.relpath(dest, posixpath.dirname(source))
    name = posixpath.basename(dest)
    relative = relative if relative.startswith("../") else rng.choice(["", "./"]) + relative
    target = rng.choice([name, name, name.upper(), dest, f"/{dest}", relative, relative])
    target = rng.choice([target, target[:-3], target[:-3]])
    anchor = rng.choice(["", "", "#Heat", "#^id"])
    forms = [f"[[{target}{anchor}]]", f"![[{target}{anchor}]]", f"[x]({quote(target)}{anchor})"]
    return rng.choice([*forms, f"[x](<{target}>)"])


def any_page(rng, path, paths):
    a, b, c, d, e, f = (any_link(rng, path, paths) for _ in range(6))
    c = c.replace("'", "''")
    text = f"---\nsources:\n  - \"{a}\"\nup: '{c}'\n---\n## Heat\n\n{b} and {d} ^id\n\n"
    text += f"| x |\n|---|\n| {e} |\n\n`{f}` [[#Heat]]\n"
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def links(wiki):
    """Read from the files with no help from the catalog: `(from, to)`, and the bad anchors."""
    files = {p: data for p, data in wiki.files().items() if p.endswith(".md")}
    named = defaultdict(list)
    for path in files:
        named[path_key(path)].append(path)
    scans = {path: scan(data.decode()) for path, data in files.items()}
    edges, bad_anchors = set(), []
    for source in (p for p in files if p.startswith("wiki/") and p not in GENERATED):
        for link in scans[source].links:
            dest = resolve(link.target, source, named.__getitem__).path
            edges.add((source, dest))
            if dest and dest.startswith("wiki/"):
                found = has_anchor(link.anchor, scans[dest].headings, scans[dest].blocks)
                bad_anchors += [] if found else [(source, link)]
    return edges, bad_anchors


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_graph_is_the_same_but_for_the_renaming(wiki, seed):
    rng = random.Random(seed)
    paths = sorted({path.lower(): path for path in (any_path(rng) for _ in range(14))}.values())
    wiki.write("raw/talk.md", "[[kiln]]\n")
    for path in paths:
        wiki.write(path, any_page(rng, path, paths))
    expected, bad_anchors = links(wiki)
    assert not bad_anchors
    assert all(dest for _, dest in expected)

    for _ in range(8):
        old = rng.choice(paths)
        try:
            if rng.random() < 0.3:
                new = wiki.api.merge(old, rng.choice([p for p in paths if p != old])).path
            else:
                new = wiki.api.mv(old, any_path(rng)).path
        except WikiError as error:
            # A disk that ignores case takes `Claude.md` for an agent's instructions.
            ignores_case = (wiki.root / "WIKI.TOML").exists()
            assert error.code == "name-taken" or (ignores_case and "Claude.md" in error.message)
            new = old
        paths = sorted({new if path == old else path for path in paths})
        expected = {tuple(new if end == old else end for end in edge) for edge in expected}
        assert links(wiki) == (expected, [])
