"""Windows neither replaces nor deletes a file that is open, under any of its names."""

import errno
import os
from contextlib import contextmanager, suppress

import pytest

from wikiagent import hook_state
from wikiagent.vault import disk


@pytest.fixture
def held_open(monkeypatch):
    """`with held_open(file)` reads it as another program would. Windows's rule holds everywhere."""

    @contextmanager
    def hold(file):
        with open(file, "rb") as opened, monkeypatch.context() as patch:
            held = os.fstat(opened.fileno())

            def guard(real):
                def call(*paths, **options):
                    for path in paths:
                        found = os.access(path, os.F_OK, **options) and os.stat(path, **options)
                        if found and os.path.samestat(found, held):
                            raise PermissionError(errno.EACCES, "It is in use", str(path))
                    return real(*paths, **options)

                return call

            for name in ("unlink", "replace") if os.name != "nt" else ():
                patch.setattr(os, name, guard(getattr(os, name)))
            patch.setattr("time.sleep", lambda seconds: None)
            yield

    return hold


def test_an_open_page_stops_only_the_writes_to_it(wiki, held_open):
    path = wiki.json("save", "First words.", "--to", "Open")["path"]
    before = wiki.files()
    with held_open(wiki.root / path):
        refused = wiki("save", "More words.", "--to", "Open")
        assert refused.code == 2 and "Open.md" in refused.err
        assert ("has it open" in refused.err) == (os.name == "nt")
        assert wiki.files() == before
        for name in ("Second", "Third"):
            wiki.json("save", "Other words.", "--to", name)
        wiki.json("undo")
        assert wiki.read(path).encode() == before[path]
    wiki.json("save", "More words.", "--to", "Open")
    assert "More words." in wiki.read(path)
    assert not (wiki.root / ".wiki/staged").exists()


def test_a_page_that_was_opened_as_it_landed_is_not_written_through(wiki, held_open):
    page = wiki.write("wiki/topics/New.md", "Just made.\n")
    (wiki.root / ".wiki/staged").mkdir()
    with suppress(OSError):  # A disk without hard links leaves none behind.
        os.link(page, wiki.root / ".wiki/staged/0.new")
    with held_open(page):
        wiki.json("save", "Other words.", "--to", "Other")
    assert page.read_bytes() == b"Just made.\n"
    assert "Other words." in wiki.read("wiki/topics/Other.md")


def test_an_open_file_outside_the_vault_stays_whole(tmp_path, held_open):
    (tmp_path / "features").mkdir()
    (file := tmp_path / "features/f.md").write_bytes(b"Old.\n")
    with held_open(file), pytest.raises(PermissionError, match=r"f\.md"):
        disk.replace(file, b"New.\n")
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], b"Old.\n")


def test_a_hook_waits_for_another_that_reads_its_file(tmp_path, monkeypatch):
    file = str(tmp_path / "session.json")
    hook_state.store(file, {"turn": 1})
    with open(file, "rb") as reader:
        monkeypatch.setattr("time.sleep", lambda seconds: reader.close())
        hook_state.store(file, {"turn": 2})
    assert hook_state.load(file) == {"turn": 2}
