import json

import pytest


def paths(wiki, *arguments):
    return [hit["path"] for hit in wiki.json("search", *arguments)["results"]]


def assert_holds(wiki, hit):
    for part in (hit, hit["snippet"]):
        lines = wiki.api.root.joinpath(hit["path"]).read_text("utf-8-sig").split("\n")
        wanted = part["text"].replace("\r", "").split("\n")
        assert all(map(str.__contains__, lines[part["line"] - 1 :], wanted)), hit


def test_a_hit_says_where_its_words_are_and_which_they_are(folder):
    filler = "Nothing much happens in this line. " * 12
    folder.write(
        "Ops.md",
        f"\ufeff---\r\ntags: [a]\r\n---\r\n# Ops\r\n\r\n{filler}\r\nRestores take 40 minutes.\r\n",
    )
    before = folder.files()
    (hit,) = folder.json("search", "restoring")["results"]
    assert (hit["path"], hit["title"], hit["state"]) == ("Ops.md", "Ops", "current")
    assert hit["snippet"] == {
        "line": 7,
        "text": "Restores take 40 minutes.",
        "highlights": [[0, 8]],
    }
    assert_holds(folder, hit)
    assert folder("search", "restoring").out == "Ops\n  Ops.md:7\n  … Restores take 40 minutes.\n"
    assert folder.files() == before


def test_a_source_is_one_result_cited_by_a_file_that_holds_its_text(wiki, tmp_path):
    (tmp_path / "note.md").write_bytes(
        b"# Bees\r\n\r\nA queen lives five years.\r\nShe lays eggs.\r\n"
    )
    body = "<p>The larvae of wasps are fed on caterpillars, which the workers hunt all summer.</p>"
    (tmp_path / "page.html").write_text(
        f"<html>\n<title>Wasps</title>\n\n\n\n<body>{body}</body></html>"
    )
    note, page = wiki.json("ingest", tmp_path / "note.md", tmp_path / "page.html")["sources"]
    (hit,) = wiki.json("search", "queen")["results"]
    assert (hit["path"], hit["page"], hit["raw"]) == (note["raw"], note["page"], note["raw"])
    assert_holds(wiki, hit)
    (hit,) = wiki.json("search", "caterpillars")["results"]
    assert (hit["path"], hit["page"], hit["raw"]) == (page["text"], page["page"], page["raw"])
    assert_holds(wiki, hit)


def test_names_and_properties_are_searched_but_generated_pages_are_not(wiki):
    wiki.json("save", "It stores rows.", "--to", "PostgreSQL", "--summary", "Our relational engine")
    wiki.write("wiki/Kubernetes.md", "---\naliases: [k8s]\n---\n")
    assert paths(wiki, "postgresql") == ["wiki/topics/PostgreSQL.md"]
    assert paths(wiki, "k8s") == ["wiki/Kubernetes.md"]
    (hit,) = wiki.json("search", "relational")["results"]
    assert hit["text"] == "summary: Our relational engine"
    assert_holds(wiki, hit)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Резервные копии хранятся в облаке.", "резервной копией"),
        ("Kopie zapasowe trzymamy w Krakowie.", "kopia zapasowa Kraków"),
        ("Mieszkam z psami i kotami.", "Gdzie jest kot?"),
        ("Żółta łódź płynie.", "zolta lodz"),
        ("我们的数据库每天晚上备份。", "数据库什么时候备份"),
        ("データベースは毎晩バックアップされます。", "バックアップ"),
        ("데이터베이스를 매일 백업합니다.", "데이터베이스"),
        ("ฐานข้อมูลถูกสำรองทุกคืน", "สำรอง"),
        ("We bought a server.", "buy"),
    ],
)
def test_other_forms_of_a_word_are_found_with_no_language_set(folder, text, query):
    folder.write("a.md", text)
    folder.write("b.md", "Something else entirely.")
    assert paths(folder, query) == ["a.md"]


def test_one_typo_is_forgiven_and_owned_up_to(folder):
    folder.write("a.md", "The database is replicated.")
    for typo in ("datbase", "dattabase", "adtabase", "batabase"):
        found = folder.json("search", typo)
        assert (found["corrections"], len(found["results"])) == ({typo: "database"}, 1)
    assert paths(folder, "dtbase") == paths(folder, '"databse"') == []


def test_only_paired_double_quotes_are_syntax(folder):
    folder.write("a.md", "Cold storage is slow. We write C++ here.")
    folder.write("b.md", "Storage gets cold. We write C here.")
    assert paths(folder, '"cold storage"') == paths(folder, "“cold storage” slow") == ["a.md"]
    assert paths(folder, "c++") == ["a.md"]
    for text in (
        'cold "storage',
        "cold AND (storage",
        "title:cold*",
        "NOT cold^2~",
        "[cold TO z]\\",
    ):
        assert len(paths(folder, text)) == 2
    assert len(paths(folder, "--", "-cold")) == 2
    assert paths(folder, "?!") == []


def test_filters(folder):
    folder.write(
        "a.md",
        "---\ntype: concept\ntags: [Ops/DB]\nscope: acme/prod\nupdated: 2026-03-04\n---\nBackup",
    )
    folder.write(
        "b.md", "---\ntype: entity\npublished: 2024\nstatus: deprecated\n---\nBackup #ops `#code`"
    )
    folder.write("2025-06-01.md", "Backup")
    for options, expected in {
        "--type concept": "a.md",
        "--type concepts --type Entity": "a.md b.md",
        "--tag #ops": "a.md b.md",
        "--tag ops --tag ops/db": "a.md",
        "--tag code": "",
        "--scope acme": "a.md",
        "--scope acme/dev": "",
        "--since 2025": "2025-06-01.md a.md",
        "--since 2024-01-01 --until 2025-06": "2025-06-01.md b.md",
        "--state superseded": "b.md",
        "--state current": "2025-06-01.md a.md",
    }.items():
        assert sorted(paths(folder, "backup", *options.split())) == expected.split(), options


def test_a_long_page_does_not_crowd_out_the_others(folder):
    folder.write("long.md", "## Part\n\nbackup backup backup backup\n\n" * 1500)
    for n in range(70):
        folder.write(f"n{n:02}.md", "One backup, among other things.")
    found = paths(folder, "backup", "--limit", 100)
    assert found == ["long.md", *(f"n{n:02}.md" for n in range(70))]


def test_a_batch_gives_one_document_for_each_line(folder):
    folder.write("a.md", "Żubr")
    queries = "żubr\r\n\r\nnothing\r\n".encode("utf-16")
    lines = folder("search", "--batch", "-", stdin=queries).out.splitlines()
    assert [len(json.loads(line)["results"]) for line in lines] == [1, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "nothing to search for"),
        ([], "--batch"),
        (["a", "--limit", "0"], "limit"),
        (["a", "--state", "old"], "not a state"),
        (["a", "--since", "last week"], "not a date"),
        (["a", "--since", "2026", "--until", "2025"], "is after"),
        (["a " * 3000], "4,000 characters"),
        (["--batch", "missing.txt"], "missing.txt"),
    ],
)
def test_bad_input_is_named(folder, arguments, cause):
    assert cause in folder.json("search", *arguments, code=2)["error"]["message"]
