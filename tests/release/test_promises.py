"""What a release promises: programs keep working, and vaults keep opening."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

from release import surface

from wikiagent import results

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def test_the_public_surface_only_grows():
    line = [sys.executable, HERE / "surface.py"]
    now = set(subprocess.check_output(line, encoding="utf-8").splitlines())
    recorded = set((HERE / "surface.txt").read_text(encoding="utf-8").splitlines())
    # What had to be given may become optional, and is still taken in the same place.
    given = {f"{line} (required)" for line in now} | {
        re.sub(r"=.*?(?= at \d+$|$)", "", line) for line in now
    }
    assert recorded - now - given == set(), "This breaks programs written against a release."
    assert now - recorded == set(), "New names are for good. If you mean them: make generated"


def test_every_result_type_is_exported():
    found = set()
    for _, method in surface.methods():
        surface.result_types(surface.returned(method), found)
    assert found == {getattr(results, name) for name in results.__all__}


def test_no_class_name_is_defined_twice():
    text = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("wikiagent/**/*.py"))
    counts = Counter(re.findall(r"(?m)^class (\w+)", text))
    assert [name for name, count in counts.items() if count > 1] == []


def test_a_format_1_vault_opens_whole(folder, monkeypatch):
    """The archive was written by the first release, and is never made again."""
    with zipfile.ZipFile(HERE / "format-1.zip") as archive:
        archive.extractall(folder.root)
    expected = json.loads((HERE / "format-1.json").read_text(encoding="utf-8"))
    before = folder.files()
    monkeypatch.setenv("WIKI_ACTOR", "idris")

    status = folder.json("status")
    assert {key: status[key] for key in expected["status"]} == expected["status"]
    for key, claims in expected["history"].items():
        found = folder.json("history", key)["claims"]
        assert [[c["id"], c["value"], c["scope"], c["state"]] for c in found] == claims
    assert [entry["op"] for entry in folder.json("log", "--limit", "0")["entries"]] == expected[
        "log"
    ]
    assert "30 days" in folder.json("query", "How long are backups kept?")["answer"]
    assert folder.json("lint")["errors"] == 0
    assert folder.json("ingest", folder.root / expected["raw"])["changed"] == []
    assert folder.files() == before

    folder.json("accept", expected["proposal"])
    assert folder.json("current", "alert/threshold")["value"] == "4.0 metres"
    assert folder.json("lint")["errors"] == 0


EXAMPLE_WITHOUT_GIT = """
import os, sys
sys.path.insert(0, sys.argv.pop(1))
import example
from wikiagent.vault.git import Git
Git.origin = lambda git: (example.REMOTE, "")
example.start_repository = lambda: os.mkdir(".git")
example.main()
"""


def test_the_example_vault_is_what_the_product_builds(at, tmp_path):
    demo, has_git = ROOT / "demo", shutil.which("git")
    script = [demo / "example.py"] if has_git else ["-c", EXAMPLE_WITHOUT_GIT, demo]
    subprocess.run([sys.executable, *script, tmp_path / "built"], check=True)
    kept = at(ROOT / "vault-example").files()
    if not has_git:
        # A handoff ends with what git says.
        [handoff] = (path for path in kept if path.startswith("handoffs/idris/"))
        kept[handoff] = kept[handoff].partition(b"\n## Repository")[0]
    assert at(tmp_path / "built").files() == kept, "make generated"


def test_the_example_vault_is_sound(at, tmp_path):
    kept = at(shutil.copytree(ROOT / "vault-example", tmp_path / "kept"))
    assert kept.json("lint")["errors"] == 0
    status = kept.json("status")
    assert len(status["pages"]) == 11 and sum(status["pages"].values()) >= 25
    assert (status["conflicts"], status["reviews"], status["proposals"]) == (1, 1, 1)
