"""A page opens with what holds, takes cited prose and tables, and closes with a timeline."""

import json

import pytest

PAGE = "wiki/entities/Billing.md"
MARCH = (
    "# March\n\nDate: 2024-03-04\n\n"
    "Billing keeps its data in SQLite.\n\nA restore takes 40 minutes.\n"
)
AUGUST = "# August\n\nDate: 2024-08-28\n\nBilling now keeps its data in PostgreSQL.\n"


def said(text, quote):
    return {"text": text, "quote": quote}


@pytest.fixture
def plan(wiki, tmp_path):
    def plan(text, claims=(), code=0, **page):
        name = text.split()[1]
        (tmp_path / f"{name}.md").write_text(text)
        wiki.json("ingest", tmp_path / f"{name}.md", "--brief")
        page = {"name": "Billing", "type": "entity", "summary": "Sends invoices.", **page}
        whole = {"source": name, "overview": "Minutes.", "pages": [page], "claims": claims}
        (tmp_path / "plan.json").write_text(json.dumps(whole))
        return wiki.json("apply", tmp_path / "plan.json", code=code)

    return plan


@pytest.fixture
def march(plan):
    claim = {"key": "billing/database", "value": "SQLite", "quote": "its data in SQLite"}
    lead = [
        said("It uses SQLite.", "its data in SQLite"),
        said("Restores are slow.", "takes 40 minutes"),
    ]
    return plan(MARCH, [claim], lead=lead)


def body(wiki, path=PAGE):
    from wikiagent.markdown.citations import without_marked_citations
    from wikiagent.markdown.links import links_to_words

    return links_to_words(without_marked_citations(wiki.read(path).split("\n---\n")[1]))


def test_a_page_opens_with_what_holds_and_what_it_replaced(wiki, march, plan):
    assert "- **Database: SQLite**, since 2024-03-04 (March)." in body(wiki)
    plan(AUGUST)
    wiki.json("claim", "billing/database", "PostgreSQL", "--was", "SQLite", "--source", "August",
              "--quote", "its data in PostgreSQL")  # fmt: skip
    assert body(wiki) == (
        "# Billing\n\n<!-- wiki:now -->\n\n"
        "- **Database: PostgreSQL**, since 2024-08-28 (August). It replaced SQLite.\n\n"
        "<!-- /wiki:now -->\n\nIt uses SQLite.\nRestores are slow.\n"
    )
    [finding] = wiki.json("lint", "--rule", "cites-superseded")["findings"]
    assert wiki.read(PAGE).split("\n")[finding["line"] - 1].startswith("It uses SQLite.")
    wiki.json("undo")
    assert "PostgreSQL" not in body(wiki)


def test_a_dispute_shows_both_sides(wiki, march):
    wiki.json("claim", "billing/database", "MySQL", "--said-by", "Ana")
    assert "**Database: disputed.** Either SQLite, 2024-03-04 (March) or MySQL" in body(wiki)


@pytest.mark.parametrize(
    "text", ["# Mine\n\nText.\n", "# Mine\r\nText.\r\n", "Text.\n", "---\na: b\n---\n\nText."]
)
def test_a_persons_page_gets_a_block_only_by_about_and_loses_it_without_a_trace(wiki, text):
    page = wiki.root / "wiki" / "Mine.md"
    page.write_bytes(text.encode())
    wiki.json("claim", "mine/owner", "Ana")
    assert page.read_bytes() == text.encode()
    wiki.json("claim", "other/owner", "Bo", "--about", "Mine")
    assert "Bo" in page.read_text()
    wiki.json("retract", wiki.json("current", "other/owner")["claims"][0]["id"], "--reason", "No.")
    assert page.read_bytes() == text.encode()


def test_a_shared_page_never_shows_a_private_claim(wiki, march, tmp_path):
    (tmp_path / "s.md").write_text("# Secret\n\nBilling is run by Zanzibar Ltd.\n")
    wiki.json("ingest", tmp_path / "s.md", "--private")
    wiki.json("claim", "billing/vendor", "Zanzibar", "--source", "Secret", "--about", "Billing",
              "--quote", "run by Zanzibar Ltd")  # fmt: skip
    assert "Zanzibar" not in wiki.read(PAGE) and "SQLite" in wiki.read(PAGE)


def test_a_later_claim_does_not_stop_an_undo_of_the_page(wiki, march):
    op = wiki.json("save", "Mine.", "--to", "Billing")["op"]
    wiki.json("claim", "billing/owner", "Ana")
    wiki.json("undo", op)
    assert "Mine." not in body(wiki) and "Owner: Ana" in body(wiki)


def test_a_new_lead_keeps_an_old_citation_and_a_persons_words(wiki, march, plan):
    page = wiki.root / PAGE
    wiki.write(page, wiki.read(page) + "\nAsk Ana first.\n")
    lead = [
        said("It moved to PostgreSQL.", "its data in PostgreSQL"),
        said("Restores were slow.", "Restores are slow"),
    ]
    plan(AUGUST, lead=lead)
    assert body(wiki).endswith("Ask Ana first.\n\nIt moved to PostgreSQL.\nRestores were slow.\n")
    assert "March]], line 7)" in wiki.read(PAGE).split("\n")[-2]
    assert (
        plan(AUGUST, lead=[lead[0], said("Restores were slow.", "Restores were slow")])["changed"]
        == []
    )


def test_tables_grow_and_timelines_stay_in_order_below_them(wiki, plan):
    def sections(event, row, quote):
        table = {
            "heading": "Stores",
            "columns": ["Year", "Store"],
            "statements": [said(row, quote)],
        }
        return [{"heading": "Timeline", "statements": [said(event, quote)]}, table]

    plan(AUGUST, sections=sections("Moved.", "2025 | `a|b`", "its data in PostgreSQL"))
    plan(MARCH, sections=sections("Began.", "2024 | SQLite", "its data in SQLite"))
    assert body(wiki) == (
        "# Billing\n\n## Stores\n\n| Year | Store | Source |\n| --- | --- | --- |\n"
        "| 2025 | `a\\|b` |\n| 2024 | SQLite |\n\n"
        "## Timeline\n\n- 2024-03-04: Began.\n- 2024-08-28: Moved.\n"
    )
    assert wiki.json("lint", "--rule", "broken-link", "--rule", "split-link")["findings"] == []
    [fault] = plan(MARCH, code=2, sections=sections("x", "one cell", "its data in SQLite"))[
        "error"
    ]["faults"]
    assert fault["code"] == "bad-row"
    wiki.json("save", "Mine.", "--to", "Billing", "--section", "Notes")
    for source in ("August", "March"):
        wiki.json("remove", source, "--yes")
    assert body(wiki) == "# Billing\n\n## Notes\n\nMine.\n"


def test_a_plans_text_goes_above_quotations_and_retires_those_it_covers(wiki, plan, tmp_path):
    wiki.json("save", "Ours.", "--to", "Billing", "--type", "entity")
    for text in (MARCH, AUGUST):
        (tmp_path / f"{text.split()[1]}.md").write_text(text)
        wiki.json("ingest", tmp_path / f"{text.split()[1]}.md")
    design = {
        "heading": "Design",
        "prose": True,
        "statements": [said("First SQLite.", "its data in SQLite")],
    }
    plan(MARCH, sections=[design])
    assert body(wiki).endswith(
        "Ours.\n\n## Design\n\nFirst SQLite.\n\n## Timeline\n\n"
        "- 2024-08-28: “Billing now keeps its data in PostgreSQL.”\n"
    )


def test_replace_renews_a_section_and_keeps_what_a_person_wrote(wiki):
    def renew(text):
        return wiki.json("save", text, "--to", "Plan", "--section", "Now", "--replace")

    page = wiki.root / renew("One.\n\nTwo.")["path"]
    wiki.write(page, wiki.read(page).replace("Two.", "Two, I think.") + "\nMine.\n\n## Next\n\nx\n")
    renew("Three.")
    kept = [line for line in body(wiki, page).split("\n") if line and "<!--" not in line]
    assert kept == ["# Plan", "## Now", "Three.", "Two, I think.", "Mine.", "## Next", "x"]
    assert renew("Three.")["outcome"] == "unchanged"
    wiki.json("save", "x", "--to", "Plan", "--replace", code=2)


def test_the_latest_waiting_proposal_opens_the_line(wiki, march, plan):
    def propose(text, value):
        [old] = [
            c for c in wiki.json("current", "billing/database")["claims"] if c["value"] == "SQLite"
        ]
        claim = {"key": "billing/database", "value": value, "quote": f"its data in {value}"}
        plan(text, [claim | {"supersedes": [old["id"]]}])

    propose(AUGUST, "PostgreSQL")
    propose("# May\n\nDate: 2024-05-02\n\nBilling now keeps its data in MySQL.\n", "MySQL")
    assert (
        "- **Database: a change to PostgreSQL is waiting**, dated 2024-08-28 (August). "
        "Until it is accepted: SQLite, since 2024-03-04 (March). "
        "Proposed, and not accepted: MySQL, 2024-05-02 (May).\n"
    ) in body(wiki)


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        (["anas-shop/opening-day"], ["Opening day"]),
        (["anas-shop/rota/owner", "anas-shop-rota-size"], ["Owner", "Size"]),
        (["an/owner", "bakery/size"], ["An owner", "Bakery size"]),
        (["anas-shop/owner", "anas-shop-rota/owner"], ["Anas shop owner", "Anas shop rota owner"]),
    ],
)
def test_a_label_leaves_out_the_pages_own_subject(wiki, keys, labels):
    path = wiki.json("save", "Ours.", "--to", "Ana's shop rota")["path"]
    for key in keys:
        wiki.json("claim", key, "x", "--about", "Ana's shop rota")
    assert all(f"- **{label}: x**" in body(wiki, path) for label in labels)


def test_a_brief_has_every_hash_of_a_topic_that_its_source_does_not_name(wiki, tmp_path):
    from wikiagent.text.tokens import tokens

    names = [f"Orbit{letter}" for letter in "abcdefghij"]
    for name in names:
        wiki.write(f"wiki/{name}.md", f"# {name}\n\n" + "It runs the jobs.\n" * 40)
    parts = "".join(f"\n## Part {n}\n\n" + "Old words.\n" * 30 for n in range(20))
    links = "[[Orbita]] and [[Orbitb]]."
    wiki.write("wiki/Scheduling.md", f"---\ntype: topic\n---\n# Scheduling\n\n{links}\n{parts}")
    text = "# News\n\n" + "".join(
        f"We moved {name} to the new cluster today.\n\n" for name in names
    )
    (tmp_path / "news.md").write_text(text)
    brief = wiki.json("ingest", tmp_path / "news.md", "--brief")["brief"]["text"]
    assert all(f"## Part {n} (hash " in brief for n in range(20))
    assert tokens(brief) <= tokens(text) + 2500


def test_a_refusal_names_the_hash_that_works_unless_the_page_hides_text(wiki, plan):
    def store(value, **more):
        return [{"heading": "Store", "statements": [said(value, f"its data in {value}")], **more}]

    def refusal():
        error = plan(AUGUST, code=3, sections=store("PostgreSQL", replaces="?"))["error"]
        return error["faults"][0]["message"]

    plan(MARCH, sections=store("SQLite"))
    hash = refusal().partition('"replaces": "')[2][:8]
    plan(AUGUST, sections=store("PostgreSQL", replaces=hash))
    assert body(wiki).endswith("## Store\n\n- PostgreSQL\n")
    wiki.write(PAGE, wiki.read(PAGE) + "\n%% Mine. %%\n")
    assert refusal().endswith("hidden text. Leave out `replaces` to add to it.")
