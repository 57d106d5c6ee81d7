"""A record that is gone or damaged breaks its key, unless it went on purpose."""

import json
import re
import shutil

import pytest

RULES = ("missing-record", "forgotten-record", "bad-relation")


def claim(wiki, key, value, *options):
    return wiki.json("claim", key, value, *options)["claim"]["id"]


def answer(wiki, key="db", **options):
    found = wiki.api.current(key, **options)
    return found.state, found.value


def file_of(wiki, id):
    [file] = (wiki.root / "wiki/claims").glob(f"*{id}.md")
    return file


def verdict(wiki, word):
    [file] = (wiki.root / "wiki/claims").glob(f"*-{word}-*.md")
    return file


@pytest.fixture
def two(wiki):
    first = claim(wiki, "db", "SQLite")
    return first, claim(wiki, "db", "PostgreSQL", "--supersedes", first)


def move(file, folder):
    folder.mkdir(exist_ok=True)
    return file.rename(folder / file.name)


def edit(file, pattern, new):
    file.write_text(re.sub(pattern, new, file.read_text(), flags=re.MULTILINE))
    return file


DAMAGE = {
    "is missing": lambda file: file.unlink(),
    "moved to Archive/": lambda file: move(file, file.parents[2] / "Archive"),
    "only in iCloud": lambda file: file.rename(file.with_name(f".{file.name}.icloud")),
    "lost its `seal`": lambda file: edit(file, r"^seal:.*\n", ""),
    "cannot be read": lambda file: file.write_bytes(b""),
    "restore it from the trash": lambda file: move(
        edit(file, "^by: ola", "by: [ola"), file.parents[1] / "decided"
    ),
}


@pytest.mark.parametrize("said", DAMAGE)
def test_damage_breaks_the_key_until_the_record_is_back(wiki, two, said):
    file = file_of(wiki, two[1])
    data = file.read_bytes()
    DAMAGE[said](file)
    wiki("lint", "--fix")
    claim(wiki, "office", "Oslo")
    found = wiki.json("current", "db", code=1)
    assert (found["state"], found["value"]) == ("broken", None)
    [problem] = found["problems"]
    assert said in problem
    assert two[1] in problem
    assert "SQLite" not in wiki.read("wiki/current.md")
    assert "current" not in [
        each["state"] for each in wiki("history", "db", "--json").json["claims"]
    ]
    assert wiki("lint").code == 1
    assert wiki("claim", "db", "MySQL").code == 2
    file.write_bytes(data)
    assert answer(wiki) == ("current", "PostgreSQL")


@pytest.mark.parametrize("witness", ["log", "mirrors"])
def test_either_witness_is_enough_and_the_next_write_keeps_its_word(wiki, two, witness):
    file_of(wiki, two[1]).unlink()
    if witness == "mirrors":
        (wiki.root / "wiki/log.md").unlink()
        claim(wiki, "office", "Oslo")
    edit(file_of(wiki, two[0]), r"^(superseded_by|status|  - .*db-).*\n", "")
    for name in ("current", "index"):
        (wiki.root / f"wiki/{name}.md").unlink()
    assert answer(wiki) == ("broken", None)


def test_remove_lets_a_record_go_and_undo_misses_it_again(wiki, two, findings):
    file_of(wiki, two[1]).unlink()
    wiki.json("remove", two[1], "--dry-run")
    assert wiki.json("proposals")["problems"]
    removed = wiki.json("remove", two[1])
    assert [(a["state"], a["value"]) for a in removed["answers"]] == [("current", "SQLite")]
    assert findings(wiki, *RULES, "broken-link", "index-drift") == []
    wiki.json("undo")
    assert answer(wiki) == ("broken", None)


def test_letting_the_middle_of_a_chain_go_revives_nothing(wiki, two):
    claim(wiki, "db", "MySQL", "--supersedes", two[1])
    file_of(wiki, two[1]).unlink()
    wiki.json("remove", two[1])
    assert answer(wiki) == ("current", "MySQL")


def test_undo_and_remove_are_no_loss_and_what_comes_back_is_watched_again(wiki, two, findings):
    undone = wiki.json("undo")
    assert (answer(wiki), findings(wiki, *RULES)) == (("current", "SQLite"), [])
    wiki.json("undo", undone["op"])
    wiki.json("remove", wiki.api.current("db").claims[0].sources[0])
    assert (answer(wiki), findings(wiki, *RULES)) == (("current", "SQLite"), [])
    wiki.json("undo")
    file_of(wiki, two[1]).unlink()
    assert answer(wiki) == ("broken", None)
    wiki.json("undo", undone["undone"])
    assert answer(wiki) == ("current", "SQLite")


def test_every_record_that_decides_a_state_is_missed(wiki):
    wiki.json("retract", claim(wiki, "retracted", "x"), "--reason", "wrong")
    claim(wiki, "accepted", "x")
    wiki.json("accept", claim(wiki, "accepted", "y", "--proposed"))
    claim(wiki, "disputed", "x")
    claim(wiki, "scoped", "x")
    ids = [claim(wiki, "disputed", "y"), claim(wiki, "scoped", "y", "--scope", "prod")]
    ids.append(claim(wiki, "alone", "x"))
    claim(wiki, "dependant", "x", "--depends-on", claim(wiki, "premise", "x"))
    ids.append(claim(wiki, "premise", "y"))
    for file in (verdict(wiki, "retracted"), verdict(wiki, "accepted")):
        file.unlink()
    for id in ids:
        file_of(wiki, id).unlink()
    for key in ("retracted", "accepted", "disputed", "alone"):
        assert answer(wiki, key) == ("broken", None)
    assert answer(wiki, "scoped", scope="prod/eu") == ("broken", None)
    assert answer(wiki, "scoped") == ("current", "x")
    assert answer(wiki, "dependant") == ("review", "x")


def test_a_retraction_edited_into_another_key_revives_nothing(wiki):
    wiki.json("retract", claim(wiki, "db", "SQLite"), "--reason", "wrong")
    edit(verdict(wiki, "retracted"), "^key: db", "key: other")
    assert answer(wiki) == ("broken", None)


def test_a_page_stays_superseded_when_its_successor_is_deleted_but_not_removed(wiki):
    wiki.write("wiki/Old.md", "---\nstatus: active\n---\nText.\n")
    wiki.json("save", "Text.", "--to", "New")
    wiki.json("supersede", "Old", "New")
    wiki.json("remove", "New")
    assert wiki.json("show", "Old")["state"] == "current"
    wiki.json("undo")
    (wiki.root / "wiki/topics/New.md").unlink()
    assert wiki.json("show", "Old")["state"] == "superseded"


def test_a_page_that_repeats_a_claim_of_a_broken_slot_needs_review(wiki, two):
    wiki.json("save", "We said that db is SQLite.", "--to", "Ops")
    file_of(wiki, two[1]).unlink()
    assert {each["state"] for each in wiki.json("show", "Ops")["passages"]} == {"review"}


def test_a_missing_proposal_is_a_warning(wiki, two, findings):
    file = file_of(wiki, claim(wiki, "db", "MySQL", "--proposed"))
    file.unlink()
    assert answer(wiki) == ("current", "PostgreSQL")
    assert findings(wiki, *RULES) == [("forgotten-record", f"wiki/claims/{file.name}")]


@pytest.mark.parametrize(("ruling", "then"), [("accept", "MySQL"), ("reject", "PostgreSQL")])
def test_a_missing_proposal_that_was_ruled_on_is_named_as_missing(
    wiki, two, findings, ruling, then
):
    id = claim(wiki, "db", "MySQL", "--proposed")
    wiki.json(ruling, id)
    file = file_of(wiki, id)
    content = file.read_bytes()
    file.unlink()
    assert f"{file.name} is missing; restore it" in wiki("current", "db").out
    assert findings(wiki, *RULES) == [("missing-record", f"wiki/claims/{file.name}")]
    file.write_bytes(content)
    assert answer(wiki) == ("current", then)


def test_a_private_record_is_missed_though_the_log_never_names_its_key(wiki, tmp_path):
    (tmp_path / "pay.md").write_text("# Pay\n\nIt was 10. It is 20.\n")
    page = wiki.json("ingest", tmp_path / "pay.md", "--private")["sources"][0]["page"]
    first = claim(wiki, "salary", "10", "--source", page)
    file_of(wiki, claim(wiki, "salary", "20", "--source", page, "--supersedes", first)).unlink()
    wiki("lint", "--fix")
    assert answer(wiki, "salary") == ("broken", None)
    assert "salary" not in wiki.read("wiki/log.md") + wiki.read("wiki/review.md")


def test_a_denied_actor_learns_nothing_of_a_missing_record(wiki):
    id = claim(wiki, "merger", "Initech", "--scope", "board")
    rules = '\n[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!scope:board"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + rules)
    file_of(wiki, id).unlink()
    assert answer(wiki, "merger", scope="board") == ("broken", None)
    for command in ("current", "proposals", "lint", "status"):
        said = wiki(command, "--actor", "bot", "--json")
        assert said.code < 2
        assert "merger" not in said.out
    assert wiki("remove", id, "--actor", "bot").code == 2


def test_a_purge_takes_the_key_out_of_the_log(wiki):
    rows = ({"key": f"key-{n}", "value": "x", "scope": f"s{n}"} for n in range(12))
    wiki.json("claim", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))
    wiki.json("remove", wiki.api.current("key-11", scope="s11").claims[0].path, "--purge")
    assert "key-11" not in wiki.read("wiki/log.md")
    file_of(wiki, wiki.api.current("key-3", scope="s3").claims[0].id).unlink()
    assert answer(wiki, "key-3", scope="s3") == ("broken", None)


@pytest.mark.parametrize(("keeps_entry", "message"), [(False, None), (True, None), (True, "Back")])
def test_a_revert_and_an_old_checkout_just_work(folder, git, findings, keeps_entry, message):
    wiki = folder
    wiki.json("init", "--git")

    def commit():
        git(wiki, "add", "-A")
        git(wiki, "commit", "-qm", "step")

    first = claim(wiki, "db", "SQLite")
    commit()
    claim(wiki, "db", "PostgreSQL", "--supersedes", first)
    commit()
    wiki.json("save", "Text.", "--to", "Later")
    commit()
    git(wiki, "checkout", "-q", "HEAD~2")
    assert (answer(wiki), findings(wiki, *RULES)) == (("current", "SQLite"), [])
    git(wiki, "checkout", "-q", "main")
    git(wiki, "revert", "--no-commit", "HEAD~")
    if keeps_entry:
        # As a union merge does when it takes the two changes for one conflict.
        git(wiki, "checkout", "HEAD", "--", "wiki/log.md")
    assert answer(wiki) == ("current", "SQLite")
    git(wiki, "commit", "-q", *(["-m", message] if message else ["--no-edit"]))
    assert findings(wiki, "log-rewritten") == []
    assert (answer(wiki), findings(wiki, *RULES)) == (("current", "SQLite"), [])
    wiki.json("save", "Text.", "--to", "Last")
    shutil.move(wiki.root / ".git", wiki.root.parent / "moved.git")
    assert answer(wiki) == ("current", "SQLite")


def test_sync_does_not_spread_a_loss_and_a_committed_one_is_no_revert(folder, git, tmp_path):
    wiki = folder
    wiki.json("init", "--git")
    git(wiki, "init", "-q", "--bare", tmp_path / "origin.git")
    git(wiki, "remote", "add", "origin", tmp_path / "origin.git")
    second = claim(wiki, "db", "PostgreSQL", "--supersedes", claim(wiki, "db", "SQLite"))
    wiki.json("sync")
    file_of(wiki, second).unlink()
    assert second in wiki.json("sync", code=3)["error"]["message"]
    assert second in git(wiki, "ls-tree", "-r", "--name-only", "HEAD")
    git(wiki, "commit", "-qam", "tidy")
    assert answer(wiki) == ("broken", None)


def test_a_wrong_or_missing_generated_page_is_found_and_rebuilt(wiki, two, findings):
    right = wiki.read("wiki/current.md")
    wiki.write("wiki/current.md", right.replace("|PostgreSQL", "|SQLite"))
    (wiki.root / "wiki/review.md").unlink()
    assert [path for _, path in findings(wiki, "index-drift")] == [
        "wiki/current.md",
        "wiki/review.md",
    ]
    wiki.json("lint", "--fix")
    assert (wiki.read("wiki/current.md"), findings(wiki, "index-drift")) == (right, [])


def test_in_a_vault_of_the_release_only_a_loss_that_it_wrote_over_stands(folder, old, findings):
    wiki, ids = folder, {}
    for key in ("absorbed", "lost", "later", "undone"):
        first = old("claim", key, "old")["claim"]["id"]
        ids[key] = old("claim", key, "new", "--supersedes", first)["claim"]["id"]
    file_of(wiki, ids["absorbed"]).unlink()
    old("undo")
    ids["alone"] = old("claim", "alone", "x", "--scope", "prod")["claim"]["id"]
    for key in ("lost", "alone"):
        file_of(wiki, ids[key]).unlink()
    for _ in ("before this version has written", "and after"):
        assert answer(wiki, "absorbed") == answer(wiki, "undone") == ("current", "old")
        assert answer(wiki, "lost") == answer(wiki, "alone", scope="prod") == ("broken", None)
        assert findings(wiki, *RULES) == [
            ("missing-record", f"wiki/claims/alone-{ids['alone']}.md"),
            ("missing-record", f"wiki/claims/lost-{ids['lost']}.md"),
            ("forgotten-record", f"wiki/claims/absorbed-{ids['absorbed']}.md"),
        ]
        wiki("lint", "--fix")
    file_of(wiki, ids["later"]).unlink()
    assert answer(wiki, "later") == ("broken", None)


def test_a_teammate_on_the_release_can_still_undo_and_remove(wiki, two, release, findings):
    release("undo", "--vault", wiki.root)
    assert release("lint", "--vault", wiki.root)["errors"] == 0
    assert answer(wiki) == ("current", "SQLite")
    claim(wiki, "office", "Oslo")
    assert (answer(wiki), findings(wiki, *RULES)) == (("current", "SQLite"), [])
