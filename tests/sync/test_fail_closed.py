"""Small everyday changes do not lift a restriction."""

import shutil

import pytest

MATRIX = (
    '[access.ola]\nwrite = ["**"]\n[access.ben]\nwrite = ["**", "!wiki/hr/**", "!scope:finance"]\n'
)
BUDGET = "wiki/sources/Budget.md"


def ingest(wiki, name, text, *options):
    file = wiki.root.parent / f"{name.lower()}.md"
    file.write_text(f"# {name}\n\n{text}\n")
    return wiki.json("ingest", file, *options)["sources"][0]


def published(wiki, *options):
    """All that an export holds, which must not be refused."""
    out = wiki.root.parent / "out"
    shutil.rmtree(out, ignore_errors=True)
    wiki.json("export", "markdown", "--out", out, "--include", "raw", *options)
    return "".join(file.name + file.read_text() for file in out.rglob("*") if file.is_file())


def refusal(wiki):
    error = wiki.json("export", "llms", "--out", wiki.root.parent / "no", code=3)["error"]
    assert error["code"] == "lost-restriction"
    return wiki.json("lint", "--rule", "lost-restriction", code=1)["findings"]


def seen_by_ben(wiki):
    uses = (["search", "budget team words"], ["show", "Notes"], ["lint"], ["current", "a/b"])
    return "".join(wiki(*use, "--actor", "ben", "--json").out for use in uses)


@pytest.fixture
def team(wiki):
    wiki.write("wiki.toml", wiki.read("wiki.toml") + MATRIX)
    wiki.write("wiki/hr/Closures.md", "---\ntype: topic\n---\nThe walrus team closes in May.\n")
    ingest(wiki, "Budget", "The narwhal budget is seven.", "--scope", "finance")
    wiki.json("claim", "a/b", "narwhal", "--source", "Budget", "--quote", "narwhal budget is")
    wiki.json("save", "Open words.\n\nThe narwhal budget is seven ([[Budget]]).", "--to", "Notes")
    assert "Open words" in published(wiki)
    return wiki


def test_a_folder_of_the_vault_means_the_vault(team, at, monkeypatch):
    for folder in ("wiki", "wiki/hr", "raw"):
        inner = at(team.root / folder)
        assert inner.json("search", "walrus narwhal", "--actor", "ben")["results"] == []
        assert inner.api.root == team.root


def test_a_scope_restricts_however_it_is_written(team):
    edits = [
        ("scope: finance", "scope:\n  - ops\n  - finance"),
        ("scope: finance", "scope: ops, Finance/2026"),
        ("scope: finance", 'scope: "[[finance]]"'),
        ("scope: finance", "Scope: finance"),
        ("scope: finance", "scopes: [finance]"),
        ("scope: finance", "scope: finance\nscope: ops"),
        ("---\n", "\n---\n"),
        ("---\n", ""),
        ("---\n", "# Title\n---\n"),
        ("---\n", "---\ntags: [a]\n---\n---\n"),
        ("\n---\n", "\n"),
    ]
    page = "---\ntype: topic\nscope: finance\nsummary: Words\n---\nThe okapi budget is nine.\n"
    for number, (old, new) in enumerate(edits):
        team.write(f"wiki/topics/Plan {number}.md", page.replace(old, new, 1))
    assert "okapi" not in published(team) + seen_by_ben(team)
    assert len(team.json("search", "okapi", "--limit", "20")["results"]) == len(edits)


def test_a_first_line_about_scope_is_prose(team):
    team.write("wiki/topics/Plan.md", "# Plan\n\nScope: finance\n\n---\n\nThe okapi is open.\n")
    assert "okapi" in published(team)


def test_a_page_of_two_scopes_is_in_neither_export(wiki):
    wiki.json("save", "Open.", "--to", "A", "--scope", "acme")
    wiki.write("wiki/topics/B.md", "---\nscope: [acme/x, other]\n---\nThe okapi.\n")
    assert "okapi" not in published(wiki, "--scope", "acme")


def test_a_rule_that_matches_nothing_is_a_finding(team):
    assert (
        team.json("lint", "--rule", "unused-rule", "--rule", "lost-restriction")["findings"] == []
    )
    (team.root / "wiki/hr").rename(team.root / "wiki/people")
    (finding,) = refusal(team)
    assert '[access.ben], rule 2 of write, "!wiki/hr/**", matches nothing' in finding["message"]
    assert "wiki/hr" not in team("lint", "--actor", "ben").out
    team.write("wiki.toml", team.read("wiki.toml").replace("hr", "people").replace("nance", "nace"))
    (finding,) = team.json("lint", "--rule", "unused-rule")["findings"]
    assert "!scope:finace" in finding["message"]


@pytest.mark.parametrize("content", [None, ""])
def test_lost_settings_stop_an_export(team, content):
    (team.root / "wiki.toml").unlink() if content is None else team.write("wiki.toml", content)
    assert [finding["path"] for finding in refusal(team)] == ["wiki.toml"]


@pytest.mark.parametrize("damage", ["delete", "empty", "shift"])
def test_a_restricted_source_stays_hidden_without_its_page(team, damage):
    team.write(BUDGET, "\n" + team.read(BUDGET) if damage == "shift" else "")
    if damage == "delete":
        (team.root / BUDGET).unlink()
    assert "narwhal" not in seen_by_ben(team)
    assert any(finding["path"].startswith("raw/budget.") for finding in refusal(team))


def test_refiling_it_takes_a_scope(team):
    (team.root / BUDGET).unlink()
    assert "give --scope" in team("ingest").out
    team.json("ingest", "--scope", "finance")
    assert "narwhal" not in published(team) + seen_by_ben(team)


@pytest.mark.parametrize("how", ["flag", "by hand", "release"])
def test_a_private_source_comes_back_private(wiki, request, tmp_path, how):
    if how == "release":
        (tmp_path / "pay.md").write_text("# Pay\n\nThe walrus earns 91000.\n")
        release = request.getfixturevalue("release")
        release("ingest", tmp_path / "pay.md", "--private", "--vault", wiki.root)
    else:
        page = ingest(wiki, "Pay", "The walrus earns 91000.", *["--private"] * (how == "flag"))[
            "page"
        ]
        if how == "by hand":
            wiki.write(page, wiki.read(page).replace("---\n", "---\nprivate: true\n", 1))
        (wiki.root / ingest(wiki, "Menu", "The okapi eats leaves.")["page"]).unlink()
    (wiki.root / "wiki/sources/Pay.md").unlink()
    assert len(refusal(wiki)) == 1
    wiki.json("ingest")
    assert "91000" not in published(wiki)
    assert ("okapi" in published(wiki)) == (how != "release")


def test_a_restriction_that_was_lifted_is_forgotten(wiki):
    page = ingest(wiki, "Pay", "The walrus earns 91000.", "--private")["page"]
    wiki.write(page, wiki.read(page).replace("private: true\n", ""))
    wiki.json("save", "More.", "--to", "Other")
    (wiki.root / page).unlink()
    wiki.json("ingest")
    assert "91000" in published(wiki)


def test_a_copy_of_an_original_is_as_hidden(team):
    (raw,) = (team.root / "raw").glob("budget.*")
    for copy in ("raw/budget copy.md", "wiki/topics/Figures.md"):
        shutil.copy(raw, team.root / copy)
        assert "narwhal" not in team("show", copy, "--actor", "ben").out
    assert "narwhal" not in published(team) + seen_by_ben(team)


def test_ingesting_a_page_copies_nothing_that_is_withheld(team):
    notes = team.root / "wiki/topics/Notes.md"
    brief = team("ingest", notes, "--brief", "--actor", "ben").out
    assert "Open words" in brief
    assert "narwhal" not in brief
    assert "Closures" not in team("ingest", team.root / "wiki", "--dry-run", "--actor", "ben").out
    assert team("search", "--batch", notes, "--actor", "ben").code == 3
    wrong = team("claim", "c/d", "e", "--source", notes, "--quote", "budget is", "--actor", "ben")
    assert (wrong.code, "narwhal" in wrong.out + wrong.err) == (2, False)

    team.json("save", "More words.", "--to", "Notes")
    team.json("save", "The okapi budget is nine.", "--to", "Plan", "--scope", "finance")
    team.json("ingest", notes, team.root / "wiki/hr", team.root / "wiki/topics/Plan.md")
    team.json("mv", "wiki/hr/Closures.md", "Shutdowns")
    seen = published(team) + seen_by_ben(team)
    assert [word for word in ("narwhal", "walrus", "okapi") if word in seen] == []


@pytest.mark.parametrize("edit", ["delete", "empty", "unhead"])
def test_what_was_hidden_for_a_claims_sake_stays_so(team, edit):
    path = team.json("claim", "team/end", "walrus", "--about", "Closures")["path"]
    team.write(path, team.read(path).removeprefix("---\n") * (edit == "unhead"))
    if edit == "delete":
        (team.root / path).unlink()
    team("lint", "--fix")
    assert "walrus" not in seen_by_ben(team) + team("log", "--actor", "ben").out
    assert refusal(team) if edit == "empty" else "walrus" not in published(team)


def test_an_old_copy_of_the_log_and_a_renamed_source_give_nothing_away(wiki):
    wiki.json("claim", "team/end", "walrus", "--scope", "finance")
    ingest(wiki, "Budget", "The narwhal budget is seven.", "--scope", "finance")
    wiki.json("save", "Open words.\n\nThe narwhal budget is seven ([[Budget]]).", "--to", "Notes")
    wiki.write(BUDGET, wiki.read(BUDGET)).rename(wiki.root / "wiki/sources/Old.md")
    for name in ("log", "current", "index"):
        wiki.write(f"wiki/{name} (Conflicted copy).md", wiki.read(f"wiki/{name}.md"))
    wiki.write("wiki.toml", wiki.read("wiki.toml") + MATRIX.replace('"!wiki/hr/**", ', ""))
    seen = published(wiki) + seen_by_ben(wiki)
    assert ("walrus" in seen, "narwhal" in seen, "Open words" in seen) == (False, False, True)


def test_a_damaged_header_does_not_name_a_hidden_page(team):
    path = team.json("save", "The team reads [[Closures]].", "--to", "Rota")["path"]
    team.write(path, team.read(path).removeprefix("---\n"))
    assert "Closures" not in published(team) + seen_by_ben(team)


def test_a_private_raw_file_stays_private_when_edited_and_left_without_its_page(wiki):
    wiki.write("raw/pay.md", "# Pay\n\nThe walrus earns 91000.\n")
    (wiki.root / wiki.json("ingest", "--private")["sources"][0]["page"]).unlink()
    wiki.write("raw/pay.md", "# Pay\n\nThe walrus earns 92000.\n")
    (source,) = wiki.json("ingest")["sources"]
    assert "private: true" in wiki.read(source["page"])
    assert "kept private" in source["warnings"][0]
