"""Clocks step back, vaults move, logs are deleted and disks fill up."""

import errno
import os
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from wikiagent.catalog import change

LOG = "wiki/log.md"


def test_undo_follows_the_chain_when_the_clock_steps_back(wiki, monkeypatch):
    class Slow(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - timedelta(days=2)

    wiki.json("save", "Wanted.", "--to", "Keep")
    monkeypatch.setattr(change, "datetime", Slow)
    wiki.json("save", "A slip.", "--to", "Oops")
    assert wiki.json("log")["entries"][0]["title"] == "Oops"
    assert [wiki.json("undo")["title"] for _ in range(2)] == ["Oops", "Keep"]


def test_undo_history_follows_a_moved_vault_and_so_does_a_purge(wiki, at, home):
    wiki.json("save", "The word is xylophone.", "--to", "Secret")
    wiki.json("save", "More.", "--to", "Secret")
    wiki.json("save", "One.", "--to", "A")
    moved = at(wiki.root.rename(wiki.root.with_name("moved")))
    assert moved.json("undo")["title"] == "A"
    moved.json("remove", "Secret", "--purge")
    assert not [f for f in home.rglob("*") if f.is_file() and b"xylophone" in f.read_bytes()]


@pytest.mark.parametrize("loss", ["deleted", "emptied", "cut short", "deleted in a clone"])
def test_a_lost_log_stays_reported_until_it_is_back(wiki, findings, loss):
    wiki.json("save", "One.", "--to", "A")
    log = wiki.read(LOG)
    wiki.write(LOG, log[: log.rindex("\n## ")] if loss == "cut short" else "")
    if loss.startswith("deleted"):
        (wiki.root / LOG).unlink()
    if loss.endswith("clone"):
        (wiki.root / ".wiki/head").unlink()
    for name in "BC":
        assert findings(wiki, "log-rewritten") == [("log-rewritten", LOG)]
        wiki.json("save", "More.", "--to", name)
    wiki.write(LOG, log + "\n## " + "\n## ".join(wiki.read(LOG).split("\n## ")[-2:]))
    assert findings(wiki, "log-rewritten") == []


def shell(wiki, line):
    script = f'wiki() {{ "$0" -m wikiagent "$@"; }}; {line}'
    environment = os.environ | {"WIKI_VAULT": str(wiki.root)}
    return subprocess.run(
        ["bash", "-c", script, sys.executable], env=environment, capture_output=True, text=True
    )


@pytest.fixture
def full(tmp_path):
    """A file that refuses every write, and the system's words for why."""
    if sys.platform == "linux":
        name, mode, code = "/dev/full", "wb", errno.ENOSPC
    elif "WINEPREFIX" in os.environ:
        name, mode, code = "Z:/dev/full", "wb", errno.ENOSPC
    else:
        name, mode, code = tmp_path / "output", "rb", errno.EBADF
        name.touch()
    with open(name, mode) as file:
        yield file, os.strerror(code)


def started(wiki, line, **options):
    words = [sys.executable, "-m", "wikiagent", *line.split(), "--vault", wiki.root]
    return subprocess.run(words, **{"stderr": subprocess.PIPE, "text": True} | options)


@pytest.mark.parametrize(
    ("line", "code"), [("save hi --to B", 0), ("status --json", 2), ("undo nothing --json", 2)]
)
def test_exit_codes_stay_true_when_output_cannot_be_written(wiki, full, line, code):
    file, why = full
    done = started(wiki, line, stdout=file)
    assert done.returncode == code
    assert (why if code else "The work itself is done") in done.stderr
    assert "Traceback" not in done.stderr
    assert (wiki.root / "wiki/topics/B.md").exists() == (code == 0)


def test_a_write_succeeds_with_nowhere_to_say_so(wiki, full):
    closed = {"stdout": full[0]} if os.name == "nt" else {"preexec_fn": lambda: os.close(1)}
    assert started(wiki, "save hi --to B --json", stderr=full[0], **closed).returncode == 0
    assert (wiki.root / "wiki/topics/B.md").exists()


def test_a_pipe_that_nobody_reads_changes_no_exit_code(wiki):
    unread, pipe = os.pipe()
    os.close(unread)
    done = started(wiki, "current db", stdout=pipe)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (1, "")


def test_the_null_device_is_not_taken_for_a_person(wiki):
    wiki.json("claim", "zone/name", "eu", "--proposed")
    page = wiki.write("wiki/Kiln.md", "Hot.\n")
    nowhere = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "timeout": 30}
    for line in ("remove Kiln", "accept --all"):
        done = started(wiki, line, **nowhere)
        assert (done.returncode, done.stderr) == (0, "")
    assert not page.exists() and wiki.json("current", "zone/name")["value"] == "eu"


@pytest.mark.skipif(sys.platform != "linux", reason="needs git, and a limit on file size")
def test_a_feature_file_is_whole_after_a_failed_write(wiki, tmp_path):
    file = tmp_path / "project/docs/features/f.md"
    file.parent.mkdir(parents=True)
    file.write_text(before := ("word " * 1000 + "\n") * 500)
    file.chmod(0o640)
    wrap = f"cd {tmp_path}/project; git init -q; echo More. | wiki wrap --file - --feature f"
    assert "f.md" in shell(wiki, f"ulimit -f 2048; {wrap}").stderr
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], before)
    assert shell(wiki, wrap).returncode == 0
    assert file.read_text().startswith(before + "\n## ")
    assert file.stat().st_mode & 0o777 == 0o640
