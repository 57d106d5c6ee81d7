"""A write lands whole or not at all, whatever happens at whichever step."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from processes import exit_code, may_fork

from wikiagent import Refused, WikiError
from wikiagent.catalog import reading
from wikiagent.vault import Vault, log, transaction
from wikiagent.write import land, writing

pytestmark = may_fork
CALLS = [(os, name) for name in ("replace", "link", "fsync", "unlink", "mkdir", "truncate")]
CALLS += [(Path, "write_bytes"), (Path, "write_text")]


@pytest.fixture
def vault(wiki):
    wiki.json("save", "Old words.", "--to", "Kept")
    wiki.json("save", "Soon gone.", "--to", "Gone")
    return wiki


@pytest.fixture
def modes(tmp_path):
    (tmp_path / "probe").touch(0o600)
    if (tmp_path / "probe").stat().st_mode & 0o777 != 0o600:
        pytest.skip("needs POSIX modes")


@pytest.fixture
def hard_links(tmp_path):
    (tmp_path / "probe").touch()
    try:
        os.link(tmp_path / "probe", tmp_path / "link")
    except OSError:
        pytest.skip("needs hard links")


def operate(root):
    """Makes, changes and deletes a page, in one transaction."""
    with writing(Vault(root)) as change:
        change.write("wiki/new folder/Made.md", "Made.\n")
        change.write("wiki/topics/Kept.md", "New words.\n")
        change.delete("wiki/topics/Gone.md")
        land(change, "edit", "three files", undoable=False)


def state(text):
    """Reads every file that the operation touches, and says on which side of it they all are."""
    signs = {
        text("wiki/new folder/Made.md") == "Made.\n",
        text("wiki/topics/Kept.md") == "New words.\n",
        "Old words." not in text("wiki/topics/Kept.md"),
        text("wiki/topics/Gone.md") is None,
        "[[Made]]" in text("wiki/index.md"),
        "three files" in text("wiki/log.md"),
    }
    assert log.verify(text("wiki/log.md")) == []
    assert len(signs) == 1, "half of the operation shows"
    return "after" if signs.pop() else "before"


def on_disk(root):
    return state(lambda p: (root / p).read_text() if (root / p).exists() else None)


def as_read(root):
    with reading(Vault(root)) as view:
        return state(view.text)


@contextmanager
def faulting(monkeypatch, at, fault, *, lasting=False):
    """Calls `fault` in place of the transaction's system call number `at`."""
    calls, fired, transact = count(), [], transaction.transact

    def wrap(real):
        def call(*args, **kwargs):
            number = next(calls)
            if number == at or (lasting and number > at):
                fired.append(number)
                fault()
            return real(*args, **kwargs)

        return call

    def watched(*args, **kwargs):
        with monkeypatch.context() as inner:
            for owner, name in CALLS:
                inner.setattr(owner, name, wrap(getattr(owner, name)))
            transact(*args, **kwargs)

    with monkeypatch.context() as outer:
        outer.setattr(transaction, "transact", watched)
        yield fired


def copies(vault, tmp_path):
    for step in count():
        yield step, shutil.copytree(vault.root, tmp_path / f"copy {step}")


def die_at(root, step):
    with faulting(pytest.MonkeyPatch(), step, lambda: os._exit(9)):
        operate(root)


def die_midway(root):
    def fault():
        if (root / "wiki/new folder/Made.md").exists():
            os._exit(9)

    with faulting(pytest.MonkeyPatch(), 0, fault, lasting=True):
        operate(root)


@pytest.fixture
def crashed(vault, tmp_path, at):
    """A copy in which the first page has landed and the others have not."""
    root = shutil.copytree(vault.root, tmp_path / "crashed")
    assert exit_code(die_midway, root) == 9
    assert "Old words." in at(root).read("wiki/topics/Kept.md")
    return at(root)


def disk_full():
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("fault", [disk_full, interrupt])
def test_a_fault_at_any_step_leaves_before_or_after(vault, tmp_path, monkeypatch, at, fault):
    seen = set()
    for step, root in copies(vault, tmp_path):
        failed = None
        with faulting(monkeypatch, step, fault) as fired:
            try:
                operate(root)
            except (OSError, KeyboardInterrupt) as error:
                failed = error
        side = on_disk(root)
        seen.add(side)
        assert as_read(root) == side
        if isinstance(failed, OSError):
            assert at(root).files() == vault.files()
        elif not failed:
            assert side == "after"
        if not fired:
            break
    assert seen == {"before", "after"} and step > 20


def test_a_disk_that_keeps_failing_is_mended_by_the_next_writer(vault, tmp_path, monkeypatch, at):
    for step, root in copies(vault, tmp_path):
        with faulting(monkeypatch, step, disk_full, lasting=True) as fired:
            at(root)("save", "New words.", "--to", "Another")
        read = at(root)("show", "Another").code == 0
        at(root).json("save", "Later.", "--to", "Later")
        assert (root / "wiki/topics/Another.md").exists() == read
        assert ("| Another" in at(root).read("wiki/log.md")) == read
        if not fired:
            break


def test_a_crash_at_any_step_leaves_before_or_after(vault, tmp_path, at):
    seen = set()
    for step, root in copies(vault, tmp_path):
        code = exit_code(die_at, root, step)
        assert code in (0, 9)
        untouched = at(root).files()
        side = as_read(root)
        assert at(root).files() == untouched, "a reader wrote into the vault"
        at(root).json("save", "The dead writer's lock stops nobody.", "--to", "Next")
        assert on_disk(root) == side
        assert not (root / ".wiki/staged").exists()
        seen.add(side)
        if code == 0:
            break
    assert seen == {"before", "after"}


def test_recovery_keeps_an_edit_made_after_the_crash(crashed):
    crashed.write("wiki/topics/Kept.md", "My own words.\n")
    crashed.json("save", "Later.", "--to", "Later")
    assert crashed.read("wiki/topics/Kept.md") == "My own words.\n"
    [kept] = crashed.root.glob(".wiki/unapplied-*/wiki/topics/Kept.md")
    assert kept.read_text() == "New words.\n"


def test_recovery_completes_a_torn_log_entry(crashed):
    *_, append = json.loads(crashed.read(".wiki/journal.json"))
    entry = crashed.read(f".wiki/staged/{append[3]}")
    before = crashed.read("wiki/log.md")
    crashed.write("wiki/log.md", before + entry[:30])
    crashed.json("save", "Later.", "--to", "Later")
    assert crashed.read("wiki/log.md").startswith(before + entry)


def test_a_journal_synced_without_its_staged_copies_does_nothing(vault, crashed):
    shutil.copy(crashed.root / ".wiki/journal.json", vault.root / ".wiki")
    vault.write(".wiki/staged/0.new", "Ma")
    assert as_read(vault.root) == "before"
    vault.json("save", "Later.", "--to", "Later")
    assert on_disk(vault.root) == "before"


@pytest.mark.parametrize("path", ["../outside.md", ".git/hooks/pre-commit"])
def test_a_journal_cannot_reach_outside_the_pages(vault, path):
    vault.write(".wiki/staged/0.new", "x")
    sha = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"
    vault.write(".wiki/journal.json", json.dumps([[path, None, sha, "0.new", False]]))
    vault.json("save", "Later.", "--to", "Later")
    assert not (vault.root / path).exists()


@pytest.mark.usefixtures("hard_links")
def test_a_page_edited_during_the_operation_is_never_overwritten(vault, tmp_path, monkeypatch):
    refusals = 0
    for step, root in copies(vault, tmp_path):
        page = root / "wiki/topics/Kept.md"

        def type_into(page=page):
            with open(page, "a") as file:
                file.write("Typed by hand.\n")

        with faulting(monkeypatch, step, type_into) as fired:
            try:
                operate(root)
            except Refused as error:
                refusals += 1
                assert "wiki/topics/Kept.md" in error.message
                assert on_disk(root) == "before"
        if not fired:
            break
        assert page.read_text().endswith("Typed by hand.\n")
    assert refusals > 5


def test_a_file_that_windows_holds_open_is_waited_for(vault, monkeypatch):
    refusals, replace = [1, 2], os.replace

    def held(source, target):
        if str(target).endswith("Kept.md") and refusals:
            refusals.pop()
            raise PermissionError(errno.EACCES, "in use by another process")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    operate(vault.root)
    assert not refusals and on_disk(vault.root) == "after"


def test_it_works_where_there_are_no_hard_links(vault, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", unsupported)
    operate(vault.root)
    assert on_disk(vault.root) == "after"


def test_each_flush_comes_before_what_relies_on_it(vault, monkeypatch):
    events, sync, replace = [], transaction._sync, transaction.replace
    monkeypatch.setattr(transaction, "_sync", lambda p: (events.append(f"sync {p.name}"), sync(p)))
    monkeypatch.setattr(
        transaction, "replace", lambda a, b: (events.append(f"put {b.name}"), replace(a, b))
    )
    operate(vault.root)
    order = ["sync 1.new", "sync staged", "put journal.json", "sync .wiki", "put Kept.md"]
    order += ["sync topics", "put head"]
    assert [event for event in events if event in order] == order


def test_a_full_disk_is_named(vault, monkeypatch):
    with faulting(monkeypatch, 1, disk_full):
        result = vault("save", "More.", "--to", "Kept")
    assert result.code == 2
    assert "No space left on device" in result.err and "Traceback" not in result.err


def test_a_held_lock_times_out_with_exit_3(vault, monkeypatch):
    monkeypatch.setenv("WIKI_LOCK_TIMEOUT", "0.1")
    with writing(Vault(vault.root)):
        blocked = vault.process("save", "More.", "--to", "Kept", "--json")
        assert vault.process("show", "Kept").code == 0
    assert (blocked.code, blocked.json["error"]["code"]) == (3, "locked")


@pytest.mark.usefixtures("modes")
def test_a_page_keeps_its_mode(vault):
    (vault.root / "wiki/topics/Kept.md").chmod(0o600)
    vault.json("save", "More.", "--to", "Kept")
    assert (vault.root / "wiki/topics/Kept.md").stat().st_mode & 0o777 == 0o600
    vault.json("mv", "Kept", "Moved")
    assert (vault.root / "wiki/topics/Moved.md").stat().st_mode & 0o777 == 0o600


def test_no_write_follows_a_link(vault, tmp_path):
    (tmp_path / "outside").mkdir()
    (vault.root / "wiki/concepts").rmdir()
    (vault.root / "wiki/concepts").symlink_to(tmp_path / "outside")
    with pytest.raises(WikiError, match="wiki/concepts is a symbolic link"):
        vault.api.save("Words.", to="Leak", type="concept")
    assert not list((tmp_path / "outside").iterdir())


@contextmanager
def read_only(*paths):
    """Yields a way to run `wiki` while these paths are read-only, which binds root too."""
    command = [sys.executable, "-m", "wikiagent"]
    if os.name != "nt" and os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root ignores permissions")
        command = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", *command]
    modes = {path: path.stat().st_mode for path in paths}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        if any(path.stat().st_mode & 0o222 for path in paths if path.is_file()):
            pytest.skip("this disk has no read-only files")
        yield lambda *words: subprocess.run([*command, *words], capture_output=True, text=True)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def test_a_read_only_vault_can_be_read_and_says_why_it_cannot_be_written(vault, monkeypatch):
    monkeypatch.chdir(vault.root)
    before = vault.files()
    with read_only(vault.root, *vault.root.rglob("*")) as run:
        read, wrote = run("show", "Kept"), run("save", "More.", "--to", "Kept")
    assert (read.returncode, wrote.returncode) == (0, 2)
    # Under Wine, root can still open the lock, and so gets as far as the page.
    assert re.search("Permission denied|is read-only", wrote.stderr)
    assert str(vault.root) in wrote.stderr
    assert vault.files() == before


def test_a_read_only_page_is_named_and_stops_no_other_write(vault, monkeypatch):
    monkeypatch.chdir(vault.root)
    before = vault.files()
    with read_only(vault.root / "wiki/topics/Kept.md") as run:
        for refused in (run("save", "More.", "--to", "Kept"), run("remove", "Kept")):
            assert refused.returncode == 2 and "Kept.md is read-only" in refused.stderr
        assert vault.files() == before
        assert run("save", "More.", "--to", "Gone").returncode == 0
