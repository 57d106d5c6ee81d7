import shutil

import pytest

KICKOFF = """# Kick-off

The billing project is led by Anna Kowalska, who joined in March.
LedgerDB is a database that keeps every invoice for ten years.
On Monday the team agreed to test LedgerDB under load. See Figure 1, Figure 2 and Figure 3.
"""
LATER = (
    "# Load test\n\nThe report by Anna Kowalska is ready. It was checked by Anna Kowalska too.\n"
)


def test_pages_are_made_on_evidence_and_gather_what_came_before(wiki, file, home, errors):
    assert wiki.json("ingest", file("a.md", KICKOFF))["created"] == ["wiki/entities/LedgerDB.md"]
    assert "summary: LedgerDB is a database" in wiki.read("wiki/entities/LedgerDB.md")
    shutil.rmtree(home / "cache")
    assert wiki.json("ingest", file("b.md", LATER))["created"] == ["wiki/entities/Anna Kowalska.md"]
    page = wiki.read("wiki/entities/Anna Kowalska.md")
    assert "-3|Kick-off]], line 3)" in page and "-3|Load test]], line 3)" in page
    assert "- [[Anna Kowalska]]" in wiki.read("wiki/sources/Kick-off.md")
    assert wiki.json("ingest", "--redo")["changed"] == errors() == []


@pytest.mark.parametrize(
    "name, type, text, found",
    [
        ("Kraków", "entity", "Nowe biuro otworzymy w Krakowie już w przyszłym roku.", True),
        ("Kopia zapasowa", "concept", "Nie mamy jeszcze żadnej kopii zapasowej tej bazy.", True),
        ("Резервные копии", "concept", "Мы не делали резервных копий с прошлой пятницы.", True),
        ("数据库", "concept", "我们决定在下个月迁移数据库。", True),
        ("Backup", "concept", "The backups ran late on three nights last week.", True),
        ("Apple", "entity", "She ate an apple on the way to the office.", False),
        ("Windows", "entity", "Window cleaning is due again in the spring.", False),
        ("Redis", "entity", "Run this:\n\n```\nRedis is started by this script.\n```", False),
        ("Redis", "entity", "We are done.\n\n## References\n\nA book about Redis, 2019.", False),
    ],
)
def test_an_existing_page_is_found_by_any_form_of_its_name(wiki, name, type, text, found):
    path = wiki.json("save", "Mine.", "--to", name, "--type", type)["path"]
    assert wiki.json("ingest", "-", stdin=text)["sources"][0]["pages"] == [path] * found


def test_a_page_keeps_its_bytes_and_follows_a_new_version(wiki, file):
    mine = "\ufeff---\r\naliases: [LDB]  # short\r\n---\r\nMy words.\r\n"
    wiki.write("wiki/entities/Ledger.md", mine)
    wiki.json("ingest", file("a.md", "# Plan\n\nWe keep LDB on two servers for now.\n"))
    wiki.json("ingest", file("a.md", "# Plan\n\nWe keep LDB on five servers for now.\n"))
    text = wiki.read("wiki/entities/Ledger.md")
    assert text.startswith(mine[:31]) and "My words.\r\n" in text
    assert "five servers" in text and "two servers" not in text
    assert text.count("\n") == text.count("\r\n")


def test_two_clients_and_private_notes_do_not_mix(wiki, file):
    shared = wiki.json("save", "Mine.", "--to", "LedgerDB", "--type", "entity")["path"]
    before = wiki.read(shared)
    for who, flags in (("Acme", ["--scope", "acme"]), ("Globex", ["--scope", "globex"]),
                       ("Diary", ["--private"])):  # fmt: skip
        text = KICKOFF.replace("invoice", f"{who} invoice").replace("Kick-off", f"{who} notes")
        wiki.json("ingest", file(f"{who}.md", text), *flags)
    assert wiki.read(shared) == before
    pages = [
        data.decode()
        for path, data in wiki.files().items()
        if "/entities/" in path or "/sources/" in path
    ]
    assert len(pages) == 7
    assert all(sum(who in page for who in ("Acme", "Globex", "Diary")) <= 1 for page in pages)
    assert "Diary" not in wiki.read("wiki/index.md") + wiki.read("wiki/log.md")


def test_a_restricted_source_adds_nothing_to_pages_that_more_can_read(wiki, file):
    shared = wiki.json("save", "Mine.", "--to", "Anna Kowalska", "--type", "entity")["path"]
    rules = '\n[access.ola]\nwrite = ["**"]\n[access.intern]\nread = ["**", "!type:source"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + rules)
    done = wiki.json("ingest", file("a.md", KICKOFF))
    assert done["created"] == [] and shared not in done["changed"]


def test_sources_on_one_subject_are_related(wiki, file):
    text = "The {} compost needs nitrogen, carbon and moisture. Turning the compost adds oxygen."
    wiki.json("ingest", file("a.md", text.format("winter")))
    other = wiki.json("ingest", file("b.md", "Taxes are due in April, says the accountant."))
    third = wiki.json("ingest", file("c.md", text.format("summer")))["sources"][0]["page"]
    assert "Related" not in wiki.read(other["sources"][0]["page"])
    assert "## Related sources\n\n- [[a]]" in wiki.read(third)


def test_gather_works_backwards(wiki, file, errors):
    wiki.json("ingest", file("a.md", KICKOFF), file("b.md", "Late invoices cost us a client."))
    wiki.json("ingest", file("c.md", "Acme disputes one invoice."), "--scope", "acme")
    done = wiki.json("gather", "Invoice")
    assert (done["path"], len(done["sources"])) == ("wiki/concepts/Invoice.md", 2)
    assert "Acme" not in wiki.read(done["path"]) and errors() == []
    assert wiki.json("gather", "invoices")["outcome"] == "unchanged"
    assert wiki.json("gather", "Zeppelin", code=2)["error"]["code"] == "not-found"


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    "name, notes",
    [
        ("Ольга Смирнова", ["Встречу вчера провела Ольга Смирнова.",
                            "Мы получили письмо от Ольги Смирновой вчера вечером.",
                            "Договор отправили Ольге Смирновой на подпись."]),
        ("Иван Петров", ["Мы так и не получили ответа от Ивана Петрова.",
                         "За сроки теперь отвечает Иван Петров.",
                         "Мы долго говорили с Иваном Петровым о сроках."]),
        ("Anna Kowalska", ["Wysłaliśmy ofertę Annie Kowalskiej już w piątek.",
                           "Rozmawialiśmy też z Anną Kowalską o nowej umowie.",
                           "Spotkanie prowadziła Anna Kowalska, która zna budżet."]),
        ("Marek Nowak", ["Umowę podpisał wczoraj Marek Nowak, który też był.",
                         "Czekamy na odpowiedź Marka Nowaka już od środy.",
                         "Rozmawialiśmy też z Markiem Nowakiem o cenie."]),
        (None, ["Мы так и не получили ответа от Ивана Петрова.",
                "Отчёт передали Ивану Петрову в среду.",
                "Мы долго говорили с Иваном Петровым о сроках."]),
    ],
)  # fmt: skip
def test_a_declined_name_gets_a_page_only_in_its_plain_case(wiki, name, notes, together):
    notes = ["\n\n".join(notes)] if together else notes
    made = [path for note in notes for path in wiki.json("ingest", "-", stdin=note)["created"]]
    assert made == [f"wiki/entities/{name}.md"] * bool(name)
    assert together or all(wiki.read(path).count("<!-- from:") == 3 for path in made)


def test_a_page_that_cannot_be_edited_stops_no_source(wiki, file, errors):
    path, mine = "wiki/entities/LedgerDB.md", "Zażółć gęślą jaźń, są tu.\n".encode("cp1250")
    (wiki.root / path).parent.mkdir(exist_ok=True)
    (wiki.root / path).write_bytes(mine)
    [source] = wiki.json("ingest", file("a.md", "LedgerDB is a database, or 数据库."))["sources"]
    assert (source["outcome"], source["pages"]) == ("added", [])
    assert path in source["warnings"][0] and "UTF-8" in source["warnings"][0]
    assert "UTF-8" in wiki.json("gather", "LedgerDB", code=2)["error"]["message"]
    assert wiki.files()[path] == mine and errors() == []
    wiki.write(path, mine.decode("cp1250"))
    assert wiki.json("ingest", "a.md", "--redo")["sources"][0]["pages"] == [path]


def test_gather_names_a_page_that_it_cannot_read(wiki, file):
    wiki.json("ingest", file("a.md", KICKOFF))
    wiki.write("wiki/entities/LedgerDB.md", "---\na: [\n---\nMine.\n")
    assert "LedgerDB.md cannot be read" in wiki("gather", "LedgerDB").err
