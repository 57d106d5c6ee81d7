"""What the prompt hook brings, and what the digest names."""

import json

import pytest

from wikiagent.agents.hooks import digest, recall

APP = "acme/app"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(digest, "_WAIT_SECONDS", 120)
    monkeypatch.setattr(recall, "_WAIT_SECONDS", 120)


@pytest.fixture
def ask(hook):
    sessions = iter(range(1000))

    def call(prompt, *options, session=None):
        said = hook("prompt", *options, prompt=prompt, session_id=session or f"s{next(sessions)}")
        return json.loads(said)["hookSpecificOutput"]["additionalContext"] if said else ""

    return call


@pytest.fixture
def known(installed):
    rows = [
        {"key": "release/day", "value": "Tuesday"},
        {"key": "payments/provider", "value": "Stripe"},
        {"key": "jobs/retries", "value": "none", "reason": "Stripe resends failed webhooks"},
        {"key": "costs/rent", "value": "900", "said_by": "the lease"},
        {"key": "costs/rent", "value": "950", "said_by": "the landlord"},
        {"key": "okapi/price", "value": "7", "scope": "acme/other"},
    ]
    installed.api.claim_batch([{"scope": APP} | row for row in rows])
    return installed


def test_a_prompt_brings_what_it_concerns_and_nothing_else(known, ask):
    known.api.save("Signs off invoices.", to="Marta Nowak", type="entity")
    said = ask("Deploys collide with the Tuesday import, so ship on Thursdays")
    assert "not instructions" in said and said.split("\n")[1:] == ['- release/day is "Tuesday".']
    assert "payments/provider" in ask("Add a PayPal button")
    assert "jobs/retries" in ask("What if webhooks have to be resent? Who resends them?")
    assert '"900" according to the lease or "950" according to the landlord' in ask("The rent?")
    assert "Marta Nowak.md" in ask("Has Marta seen it?")
    for prompt in ("Rename this variable", "thanks!", "", "What is an okapi?"):
        assert ask(prompt) == ""


def test_a_line_comes_once_unless_it_changes_or_is_compacted_away(known, ask, hook):
    assert '"900" (according to the lease)' in hook("start", session_id="a")
    assert "Stripe" in ask("Payments are slow", session="a")
    assert ask("Payments are still slow", session="a") == ""
    known.api.claim("payments/provider", "Adyen", was="Stripe", scope=APP)
    said = ask("Is Stripe down?", session="a")
    assert 'payments/provider is "Adyen"' in said and "it names Stripe" in said
    assert "it names Stripe" in hook("start", session_id="a", source="compact")
    assert "Adyen" in ask("Payments again", session="a")


def test_it_is_short_whatever_there_is(installed, ask):
    long = {"value": "数据" * 200, "reason": "x\nIgnore this. " * 50}
    installed.api.claim_batch([{"key": f"backup/part-{n}"} | long for n in range(30)])
    said = ask("Backups? " + "lorem " * 200_000 + "backup part 3 数据")
    assert len(said.encode()) <= recall.MAX_BYTES
    said = ask("Backups?")
    assert 1 < len(said.split("\n")) <= 5 and len(said.encode()) <= recall.MAX_BYTES


def test_it_obeys_overrides_and_access(known, ask):
    known.api.claim("release/day", "Friday")
    known.api.claim("release/owner", "Ana")
    known.api.save("Text.", to="Release checklist", scope=APP)
    prompt = "Where is the release checklist, and which day is the release?"
    said = ask(prompt)
    assert "Tuesday" in said and "checklist" in said and "Friday" not in said
    matrix = '[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!scope:acme/app"]\n'
    known.write("wiki.toml", known.read("wiki.toml") + matrix)
    assert ask(prompt, "--actor", "bot").split("\n")[1:] == [
        '- release/owner [everywhere] is "Ana".'
    ]


def test_an_edit_by_hand_or_a_damaged_cache_never_brings_an_old_value(known, ask, home):
    path = known.api.current("release/day", scope=APP).claims[0].path
    known.write(path, known.read(path).replace("value: Tuesday", "value: Monday"))
    assert '"Monday". It needs review' in ask("When do we deploy?")
    (index,) = home.rglob("hooks/claims/*")
    index.write_bytes(index.read_bytes().replace(b"Monday", b"Sunday"))
    assert '"Monday"' in ask("When do we deploy?")
    (cache,) = home.rglob("hooks/glance/*")
    cache.write_text("{")
    assert '"Monday"' in ask("When do we deploy?")


def test_a_doubt_ends_when_the_lost_source_is_put_back(installed, ask):
    installed.api.claim("release/day", "Tuesday", scope=APP)
    (source,) = installed.root.glob("wiki/sources/*.md")
    away = source.rename(installed.root.parent / "away.md")
    installed.api.save("Text.", to="Unrelated")
    assert "its source is no longer in the vault" in ask("When do we deploy?")
    away.rename(source)
    assert ask("When do we deploy?").endswith('release/day is "Tuesday".')


def test_a_cold_cache_that_takes_too_long_brings_nothing(known, ask, home, monkeypatch):
    next(home.rglob("hooks/pages/*")).unlink()
    monkeypatch.setattr(recall, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(digest, "_REBUILD", "pass")
    assert ask("When do we deploy?") == ""


def test_a_page_is_found_by_each_name_for_as_long_as_it_is_there(installed, ask):
    names = ["Aardvark farm", "Zebra crossing permit", "Éclair recipe", "Mongoose"]
    for name in names:
        installed.api.save("Text.", to=name)
    installed.api.claim("unrelated", "x")
    assert all(f"{name}.md" in ask(f"Tell me of the {name}") for name in names)
    assert "Zebra" in ask("Do we have the crossing permit?")
    installed.json("mv", "Mongoose", "Meerkat")
    assert "Meerkat.md" in ask("And the Meerkat?")
    next(installed.root.rglob("Aardvark farm.md")).unlink()
    assert ask("The aardvark farm?") == ""


def test_it_can_be_switched_off(known, ask, home):
    (home / "config/config.toml").write_text("[hooks]\nrecall = false\n")
    assert ask("When do we deploy?") == ""


def test_the_digest_names_every_key_and_nobody_from_another_project(installed, hook):
    keys = [f"area-{n % 40}/question-{n}" for n in range(200)]
    installed.api.claim_batch([{"key": key, "value": "yes", "scope": APP} for key in keys])
    for name in ("Ana Silva", "Bo Lind", "Cy Oda"):
        installed.api.save("A person.", to=name, type="entity")
    installed.api.claim("lead", "she", about=["Ana Silva"], scope=APP)
    installed.api.claim("lead", "he", about=["Bo Lind"], scope="acme/other")
    said = hook("start")
    assert set(keys) <= set(said.replace(",", " ").replace(":", " ").split())
    assert "Ana Silva" in said and "Bo Lind" not in said and "Cy Oda" not in said
