import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

WORDS = ["backup", "backups", "restore", "copy", "copies", "night", "disk", "tape", "cloud"]
WORDS += ["łódź", "数据", "quorum"]
QUERIES = ["backup", "restoring copies at night", '"disk tape" cloud', "qourum lodz 数据", "page 7"]


def prose(rng):
    return "\n\n".join(
        " ".join(rng.choices(WORDS, k=rng.randint(1, 120))) for _ in range(rng.randint(1, 3))
    )


def test_cached_answers_equal_fresh_ones_after_random_edits(folder, tmp_path, monkeypatch):
    rng = random.Random(7)
    for n in range(60):
        folder.write(f"page {n}.md", prose(rng) if n % 3 else "backup copy")
    for turn, changes in enumerate([0, 1, 2, 15, 9, 1, 30, 3]):
        for _ in range(changes):
            file = rng.choice(sorted(folder.root.glob("*.md")))
            other = folder.root / f"page {rng.randrange(90)}.md"
            match rng.choice(["edit", "edit", "add", "rename", "delete"]):
                case "edit":
                    file.write_text(prose(rng), "utf-8")
                case "add":
                    other.write_text(prose(rng), "utf-8")
                case "rename":
                    file.replace(other)
                case "delete":
                    file.unlink()
        cached = folder.api.search_batch(QUERIES)
        with monkeypatch.context() as patch:
            patch.setenv("WIKI_CACHE_DIR", str(tmp_path / f"fresh {turn}"))
            assert cached == folder.api.search_batch(QUERIES)
        assert all(found.results for found in cached)


def test_no_character_keeps_a_page_out_of_the_index(folder):
    """Passages reach tantivy as JSON that is not escaped. Folding turns some signs into quotes."""
    signs = [chr(code) for code in range(1, 0x10000) if not chr(code).isalnum()]
    odd = " ".join(f"a{sign}B" for sign in signs if sign.isprintable() or sign in "\t\x1b")
    title = 'say "a\\b" ＂c＼'
    folder.write("a.md", f"---\ntitle: '{title}'\n---\n## {title}\n\n{odd} C++\n\nzebra {title}")
    (found,) = folder.api.search("zebra").results
    assert (found.title, found.heading) == (title, title)
    assert found.text.endswith(f"zebra {title}")


def test_an_edit_that_keeps_size_and_time_is_noticed(folder):
    file = folder.write("a.md", "apples")
    assert folder.api.search("apples").results
    before = file.stat()
    file.write_text("grapes")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert folder.api.search("grapes").results
    assert not folder.api.search("apples").results


def test_a_text_that_arrives_after_its_page_is_indexed(wiki, tmp_path):
    (tmp_path / "a.txt").write_text("A first line about the weather today.\n\n```\nzebra\n```\n")
    text = wiki.root / wiki.json("ingest", tmp_path / "a.txt")["sources"][0]["text"]
    text.rename(tmp_path / "away")
    assert not wiki.api.search("zebra").results
    (tmp_path / "away").rename(text)
    assert wiki.api.search("zebra").results


@pytest.mark.parametrize("pattern", ["*/meta.json", "*/*.idx", "*/*.store", "indexed.db"])
def test_a_damaged_index_is_rebuilt_quietly(folder, home, pattern):
    for n in range(25):
        folder.write(f"{n}.md", f"backup number {n}")
    before = folder("search", "backup", "--json")
    (file,) = (home / "cache").glob(f"*/search-*/{pattern}")
    file.write_bytes(b"\xff" * file.stat().st_size)
    assert folder("search", "backup", "--json") == before


def test_a_cache_that_cannot_be_written_only_costs_time(folder, home):
    folder.write("a.md", "backup")
    before = folder.json("search", "backup")
    shutil.rmtree(home / "cache")
    (home / "cache").write_text("a file, where a folder should be")
    assert folder.json("search", "backup") == before


def test_readers_may_refresh_at_once(folder):
    for n in range(40):
        folder.write(f"{n}.md", f"backup number {n}")
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: folder.process("search", "backup", "--json"), range(3)))
    assert [(run.code, run.err) for run in runs] == [(0, "")] * 3
    assert [run.json for run in runs] == [folder.json("search", "backup")] * 3


def test_what_is_hidden_reaches_no_result_score_or_correction(wiki):
    rules = '\n[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!scope:hr"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + rules)
    wiki.write("wiki/Open.md", "The payroll runs monthly.")
    asked = ("payroll redundancies redundancis", "--actor", "bot")
    before = wiki.json("search", *asked)
    wiki.write("wiki/Plan.md", "Payroll falls after the redundancies.")
    assert len(wiki.json("search", *asked)["results"]) == 2
    wiki.write("wiki/Plan.md", "---\nscope: hr\n---\nPayroll falls after the redundancies.")
    assert wiki.json("search", *asked) == before
    assert len(wiki.json("search", "payroll")["results"]) == 2
    assert wiki.json("query", "redundancies", "--save", code=3)["error"]["code"] == "restricted"
