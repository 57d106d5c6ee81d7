import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEAVY = {"yaml", "pyromark", "markdown_it", "tantivy", "pypdfium2", "pydantic", "networkx", "rich"}
HEAVY |= {"anthropic", "openai", "mcp", "trafilatura", "numpy", "typer"}


def imported(*arguments):
    line = [sys.executable, "-X", "importtime", "-m", "wikiagent", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    return {row.rpartition("|")[2].strip().partition(".")[0] for row in done.stderr.splitlines()}


def test_the_version_loads_no_library():
    modules = imported("--version")
    assert "wikiagent" in modules and not modules & HEAVY


def test_a_search_loads_only_its_engine(wiki):
    wiki.json("save", "Words.", "--to", "Page")
    wiki.json("search", "words")
    assert imported("search", "words", "--vault", wiki.root) & HEAVY == {"tantivy"}


def test_the_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        line = [sys.executable, *map(str, arguments)]
        done = subprocess.run(line, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    where = python("-c", "from wikiagent.templates import template_path; print(template_path('x'))")
    assert where.startswith(str(tmp_path / "site"))
    python("-m", "wikiagent", "init")
    python("-m", "wikiagent", "ingest", ROOT / "demo" / "sources")
    assert "30 days" in python("-m", "wikiagent", "query", "How long are backups kept?")
    python("-m", "wikiagent", "lint")
