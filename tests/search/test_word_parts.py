import pytest

from wikiagent import Wiki

FOUND = [
    ("The handler calls renewSessionTicket first.", ["ticket", "sessions", "renewing"]),
    ("See OvertimeLedgerService and XMLHttpProxy.", ["ledger", "http", "proxy"]),
    ("We flush the outbox queue.", ["flushOutboxQueue"]),
    ("سافر الولد إلى المدرسة", ["مدرسة", "بالمدرسة", "مدرسه", "ولد"]),
    ("حمـــاية البيانات", ["حماية", "الحماية", "بيانات"]),
    ("قرأتُ كِتَاب أحمد", ["الكتاب", "احمد"]),
    ("كيفيت كالاي ايراني", ["کیفیت", "ایرانی"]),
    ("הגיבוי נשמר בשרת", ["שרת", "השרת", "גיבוי", "שרתים"]),
    ("Die Datenbanksicherung läuft nachts.", ["Sicherung", "Sicherungen", "Datenbank"]),
    ("Der Bundesverkehrswegeplan ist für die Prüfung da.", ["Verkehr", "Plan"]),
]


def paths(wiki, text):
    return [hit.path for hit in Wiki.open(wiki.root).search(text).results]


def test_a_word_is_found_inside_another(wiki):
    for number, (note, _) in enumerate(FOUND):
        (wiki.root / f"wiki/n{number}.md").write_text(note, "utf-8")
    wanted = {text: [f"wiki/n{n}.md"] for n, (_, texts) in enumerate(FOUND) for text in texts}
    assert {text: paths(wiki, text) for text in wanted} == wanted


def test_the_word_itself_ranks_first_and_english_is_not_cut_up(wiki):
    (wiki.root / "wiki/a.md").write_text("Call renewTicket in the configuration.")
    (wiki.root / "wiki/b.md").write_text("Buy a ticket at the door.")
    assert paths(wiki, "ticket") == ["wiki/b.md", "wiki/a.md"]
    assert paths(wiki, "ration") == []


@pytest.mark.parametrize("text", ["Datenbanksicherung", "Sicherungsdatenbank"])
def test_a_compound_that_the_vault_lacks_is_searched_by_its_parts(tmp_path, text):
    Wiki.init(tmp_path, languages=["de"])
    (tmp_path / "wiki/a.md").write_text("Die Sicherung der Datenbank läuft nachts.", "utf-8")
    (hit,) = Wiki.open(tmp_path).search(text).results
    assert [hit.text[a:b] for a, b in hit.snippet.highlights] == ["Sicherung", "Datenbank"]


def test_parts_go_with_the_last_passage_that_showed_them(wiki):
    for number in range(25):
        (wiki.root / f"wiki/n{number}.md").write_text("Filler.")
    (wiki.root / "wiki/a.md").write_text("Call renewTicket.")
    (wiki.root / "wiki/b.md").write_text("Call renewticket.")
    assert len(paths(wiki, "ticket")) == 2
    (wiki.root / "wiki/a.md").unlink()
    assert paths(wiki, "ticket") == []
