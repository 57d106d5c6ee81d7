import pytest

from wikiagent import Wiki
from wikiagent.errors import Refused

OWNER = '\n[access.ola]\nwrite = ["**"]\n'


def grant(wiki, row):
    wiki.write("wiki.toml", wiki.read("wiki.toml") + OWNER + row)


def page(wiki, path, *properties, body="Text.\n"):
    wiki.write(path, "\n".join(["---", "summary: S", *properties, "---", body]))


def as_bot(wiki, *arguments, code=0):
    return wiki.json(*arguments, "--actor", "bot", code=code)


@pytest.mark.parametrize(
    ("rules", "readable"),
    [
        ('"**"', "ABCDE"),
        ('"wiki/topics/**"', "ABE"),
        ('"topics"', "ABE"),
        ('"wiki/*/A"', "A"),
        ('"type:entity"', "C"),
        ('"scope:acme"', "B"),
        ('"**", "!scope:acme"', "ACD"),
        ('"**", "!Wiki/HR/**"', "ABCE"),
        ('"!type:entity", "**"', "ABD"),
        ("", ""),
    ],
)
def test_rules_choose_by_path_type_and_scope(wiki, rules, readable):
    page(wiki, "wiki/topics/A.md", "scope: acmeco")
    page(wiki, "wiki/topics/B.md", "scope: Acme/prod")
    page(wiki, "wiki/entities/C.md")
    page(wiki, "wiki/hr/D.md")
    page(wiki, "wiki/topics/E.md", "scope: acme", 'broken: "yaml')
    grant(wiki, f"[access.Bot]\nread = [{rules}]\n")
    assert "".join(n for n in "ABCDE" if wiki("show", n, "--actor", "bot").code == 0) == readable


def test_writing_needs_its_own_grant_in_the_command_line_and_the_api(wiki):
    page(wiki, "wiki/topics/A.md")
    grant(wiki, '[access.bot]\nread = ["**"]\nwrite = ["wiki/research/**"]\n')
    as_bot(wiki, "save", "Found.", "--to", "Notes", "--type", "research")
    before = wiki.files()
    assert as_bot(wiki, "save", "No.", "--to", "A", code=3)["error"]["code"] == "denied"
    as_bot(wiki, "mv", "Notes", "topics/Notes", code=3)
    as_bot(wiki, "remove", "A", code=3)
    with pytest.raises(Refused):
        Wiki.open(wiki.root, actor="bot").claim("a/b", "c")
    with pytest.raises(Refused):
        Wiki.open(wiki.root, actor="stranger").save("No.", to="B")
    assert wiki.files() == before


def test_an_exclusion_holds_for_its_own_list_and_those_above(wiki):
    page(wiki, "wiki/hr/A.md")
    for row, codes in {
        'write = ["**", "!wiki/hr"]': [2, 3],
        'write = ["**"]\nread = ["!wiki/hr"]': [2, 3],
        'write = ["**", "!wiki/hr"]\nread = ["**"]': [0, 3],
    }.items():
        wiki.write("wiki.toml", f"[access.ola]\n{row}\n")
        assert [wiki("show", "A").code, wiki("save", "x", "--to", "wiki/hr/A").code] == codes


def test_a_proposer_proposes_and_cannot_accept(wiki):
    grant(wiki, '[access.bot]\nread = ["**"]\npropose = ["scope:acme"]\n')
    proposal = as_bot(wiki, "claim", "app/db", "MySQL", "--scope", "acme", "--proposed")
    assert wiki.json("current", "app/db", "--scope", "acme", code=1)["state"] == "unknown"
    as_bot(wiki, "accept", proposal["id"], code=3)
    as_bot(wiki, "claim", "app/db", "MySQL", "--proposed", code=3)
    as_bot(wiki, "save", "No.", "--to", "Plan", "--scope", "acme", code=3)
    wiki.json("accept", proposal["id"])
    assert as_bot(wiki, "current", "app/db", "--scope", "acme")["value"] == "MySQL"


def test_a_source_brings_and_takes_its_files(wiki, tmp_path):
    (tmp_path / "notes.txt").write_text("Restores take forty minutes.\n")
    grant(wiki, '[access.bot]\nwrite = ["type:source"]\n')
    source = as_bot(wiki, "ingest", tmp_path / "notes.txt")["sources"][0]
    assert "forty" in as_bot(wiki, "show", source["raw"])["text"]
    as_bot(wiki, "remove", source["page"], "--purge")
    assert not [path for path in wiki.files() if path.startswith("raw/")]


def test_only_an_unrestricted_actor_changes_the_settings_or_the_schema(wiki):
    grant(wiki, '[access.bot]\nwrite = ["**", "wiki.toml", "!wiki/hr"]\n')
    (wiki.root / "CLAUDE.md").unlink()
    as_bot(wiki, "init", code=3)
    assert "CLAUDE.md" in wiki.json("init")["changed"]


@pytest.mark.parametrize(
    "row",
    [
        '[access.bot]\nraed = ["**"]',
        '[access.bot]\nread = "**"',
        '[access.bot]\nread = ["**", "!type:persnal"]',
        '[access.bot]\nread = ["!tag:hr"]',
        '[access.bot]\nread = [""]',
        '[access.OLA]\nread = ["**"]',
        "[access]\nbot = true",
    ],
)
def test_an_invalid_matrix_denies_everyone(wiki, row):
    page(wiki, "wiki/topics/A.md")
    grant(wiki, row)
    for command in (["show", "A"], ["save", "More.", "--to", "A"]):
        error = wiki.json(*command, code=3)["error"]
        assert error["code"] == "bad-access" and "wiki.toml" in error["message"]


def test_a_visible_page_shows_nothing_of_a_hidden_one(wiki):
    page(wiki, "wiki/hr/Pay.md")
    page(wiki, "wiki/hr/Minutes.md", "type: source")
    body = (
        "See [[Pay|the rises]].\n\n- [[Pay]]: who earns what\n  - and why\n- Kept.\n\n"
        "> Ben gets more.\n\n[[Minutes]], line 3.\n\nAnn gets less,\nsays [[Minutes]].\n\nEnd.\n"
    )
    page(wiki, "wiki/topics/A.md", "related:", '  - "[[Pay]]"', body=body)
    grant(wiki, '[access.bot]\nwrite = ["**", "!wiki/hr"]\n')
    shown = as_bot(wiki, "show", "A")
    assert shown["properties"]["related"] == []
    assert shown["text"].count("\n") == wiki.read("wiki/topics/A.md").count("\n")
    assert " ".join(shown["text"].split("---")[2].split()) == "See (withheld). - Kept. End."
    as_bot(wiki, "remove", "A", code=3)
    as_bot(wiki, "save", "More.", "--to", "A")
    assert body in wiki.read("wiki/topics/A.md")


def test_a_narrow_reader_need_not_empty_the_index(wiki):
    grant(wiki, '[access.bot]\nread = ["wiki/research"]\n')
    wiki.json("save", "Nightly.", "--to", "Backups")
    assert "Backups" not in wiki.read("wiki/index.md") + wiki.read("wiki/log.md")
    wiki.write("wiki.toml", wiki.read("wiki.toml").replace('ch"]', 'ch", "!type:generated"]'))
    wiki.json("lint", "--fix")
    assert "Backups" in wiki.read("wiki/index.md")
    assert "Backups" not in str(as_bot(wiki, "show", "wiki/index.md", code=2))


def test_handoffs_are_an_actors_own_unless_a_rule_names_them(wiki):
    wiki.write("handoffs/bot/app/1.md", "Halfway.\n")
    assert wiki("show", "handoffs/bot/app/1.md").code == 2
    grant(wiki, '[access.bot]\nread = ["wiki"]\n[access.lead]\nread = ["type:handoff"]\n')
    codes = [
        wiki("show", "handoffs/bot/app/1.md", "--actor", a).code for a in ("ola", "bot", "lead")
    ]
    assert codes == [2, 0, 0]
