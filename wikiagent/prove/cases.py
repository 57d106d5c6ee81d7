"""The cases. Each has keys of its own, and its docstring is its title."""

import shutil
from typing import Any

from wikiagent.api import Wiki
from wikiagent.prove.fixture import Bench


def _row(key: str, value: str, **more: Any) -> dict[str, Any]:
    return {"key": key, "value": value, **more}


def replaced_decision(b: Bench) -> None:
    """A replaced decision is never shown as current."""
    key, words = "app/database", "We use SQLite for the application database."
    first = b.source("First decision", words)
    old = b.wiki.claim(key, "SQLite", decision=True, source=first, quote=words)
    quote = "Replace SQLite with PostgreSQL."
    change: dict[str, Any] = {"source": b.source("Architecture review", quote), "quote": quote}
    change |= {"supersedes": [old.id], "reason": "concurrent writers"}
    preview = b.wiki.claim(key, "PostgreSQL", **change, dry_run=True)
    b.check("the preview gives a token and a diff", True, bool(preview.token and preview.diff))
    b.holds("the preview changes nothing", ["current", "SQLite"], key)
    done = b.wiki.claim(key, "PostgreSQL", **change, expect=preview.token)
    b.check("the guarded write", "superseded", done.outcome)
    b.refuses(
        "the same token is then stale",
        "stale-token",
        lambda: b.wiki.claim(key, "MySQL", supersedes=[done.id], expect=preview.token),
    )
    b.holds("what holds now", ["current", "PostgreSQL"], key)
    claims = b.wiki.history(key).claims
    values = {claim.id: claim.value for claim in claims}
    history = [[claim.value, claim.state] for claim in claims]
    b.check("history", [["SQLite", "superseded"], ["PostgreSQL", "current"]], history)
    relations = [[c.value, "supersedes", values[i]] for c in claims for i in c.supersedes]
    b.check("relations", [["PostgreSQL", "supersedes", "SQLite"]], relations)
    b.check(
        "provenance",
        [["wiki/sources/First decision.md", words], ["wiki/sources/Architecture review.md", quote]],
        [[*claim.sources, claim.quote] for claim in claims],
    )
    asked = b.wiki.query("Do we use SQLite?")
    b.check("asked about SQLite, the answer leads with", "PostgreSQL", asked.claims[0].value)
    states = {cited.state for cited in asked.citations if words in cited.text}
    b.check("the old passage is cited as", ["superseded"], sorted(states))
    b.story += [f'{c.value} is {c.state}: "{c.quote}" ({c.sources[0]})' for c in claims]

    again = b.wiki.claim(key, "SQLite", source=first, quote=words)
    b.check("the old source, heard again", "unchanged", again.outcome)
    b.holds("the old value does not come back", ["current", "PostgreSQL"], key)


def contradicting_sources(b: Bench) -> None:
    """Two sources that disagree both stand, and neither wins."""
    key = "backup/time"
    sides = {"Runbook": "02:00", "Incident review": "04:00"}
    rows = [
        _row(key, at, source=str(b.source(title, quote)), quote=quote)
        for title, at in sides.items()
        for quote in [f"The backup runs at {at}."]
    ]
    outcomes = [line.outcome for line in b.wiki.claim_batch(rows).claims]
    b.check("outcomes, with no hint given", ["added", "conflict"], outcomes)
    b.holds("there is no value", ["conflict", None], key)
    claims = b.wiki.current(key).claims
    values = {claim.id: claim.value for claim in claims}
    provenance = [[at, f"wiki/sources/{title}.md"] for title, at in sides.items()]
    b.check("provenance", provenance, [[claim.value, *claim.sources] for claim in claims])
    relations = [[c.value, "contradicts", values[i]] for c in claims for i in c.contradicted_by]
    expected = [["02:00", "contradicts", "04:00"], ["04:00", "contradicts", "02:00"]]
    b.check("relations", expected, relations)
    asked = b.wiki.query("When does the backup run?")
    shown = [claim.value for conflict in asked.conflicts for claim in conflict.claims]
    b.check("a question shows both sides", ["02:00", "04:00"], shown)
    b.story += [f'{c.value} is in {c.state}: "{c.quote}" ({c.sources[0]})' for c in claims]

    first, second = claims[0].id, claims[1].id
    b.merge(
        lambda wiki: wiki.resolve(key, keep=first, reason="The runbook is right."),
        lambda wiki: wiki.resolve(key, keep=second, reason="The review is right."),
    )
    b.holds("opposite resolutions, merged", ["conflict", None], key)
    b.wiki.resolve(key, keep=b.wiki.current(key).claims[0].id, reason="Checked.")
    b.holds("one resolution", ["current", "02:00"], key)


def merged_successors(b: Bench) -> None:
    """Two successors that meet in a merge conflict, unless they agree."""
    cache, queue = b.record(_row("cache", "none"), _row("queue", "none"))
    agreed = _row("queue", "NATS", supersedes=queue)
    b.merge(
        lambda wiki: wiki.claim_batch([_row("cache", "Redis", supersedes=cache), agreed]),
        lambda wiki: wiki.claim_batch([_row("cache", "Valkey", supersedes=cache), agreed]),
    )
    b.holds("they differ", ["conflict", None], "cache")
    b.holds("they agree", ["current", "NATS"], "queue")


def proposals(b: Bench) -> None:
    """A proposal has no effect until accepted, and goes stale."""
    offers = (_row("editor", name, proposed=True) for name in ("Emacs", "Helix"))
    _, first, second = b.record(_row("editor", "Vim"), *offers)
    b.holds("before acceptance", ["current", "Vim"], "editor")
    b.wiki.accept([first])
    b.holds("after acceptance", ["current", "Emacs"], "editor")
    b.refuses("one made before the change", "stale-proposal", lambda: b.wiki.accept([second]))


def two_writers(b: Bench) -> None:
    """Of two writers that read the same state, one wins and the other is told."""
    first = b.wiki.claim("owner", "Ada")
    b.wiki.claim("owner", "Bo", supersedes=[first.id], expect=first.token)
    told = b.refuses(
        "with the token", "stale-token", lambda: b.wiki.claim("owner", "Cy", expect=first.token)
    )
    b.check("the message names the change", True, '"Bo"' in told)
    b.refuses(
        "without one", "unnamed-claims", lambda: b.wiki.claim("owner", "Cy", supersedes=[first.id])
    )


def scopes(b: Bench) -> None:
    """The nearest scope answers, and an override is no conflict."""
    key = "log/level"
    everywhere, *_ = b.record(
        _row(key, "info"),
        _row(key, "warn", scope="acme/prod"),
        *(_row(key, level, scope="acme/test") for level in ("debug", "trace")),
    )
    b.holds("below the override", ["current", "warn"], key, scope="acme/prod/eu")
    b.holds("beside it", ["current", "info"], key, scope="acme/dev")
    b.holds("a conflict does not fall back", ["conflict", None], key, scope="acme/test")
    b.refuses(
        "superseding across slots",
        "other-slot",
        lambda: b.wiki.claim(key, "off", scope="acme", supersedes=[everywhere]),
    )


def clocks(b: Bench) -> None:
    """Scheduled, late and expired claims hold only in their own time."""
    b.record(
        _row("plan", "monthly"),
        _row("plan", "yearly", valid_from="2999", supersedes="#1"),
        _row("office", "Oslo", valid_from="2019"),
        _row("office", "Bergen", valid_from="2020", until="2021", supersedes="#3"),
        _row("lead", "Eva", valid_from="2020-03"),
        _row("lead", "Finn", valid_from="2020-02", until="2020-03"),
    )
    b.holds("before a successor starts", ["current", "monthly"], "plan")
    upcoming = [[claim.value, claim.state] for claim in b.wiki.current("plan").upcoming]
    b.check("the successor", [["yearly", "scheduled"]], upcoming)
    b.holds("after expiry, nothing comes back", ["unknown", None], "office")
    b.check("the last value", ["Bergen"], [c.value for c in b.wiki.current("office").previous])
    b.holds("a late fact leaves today alone", ["current", "Eva"], "lead")
    b.holds("as of its month", ["current", "Finn"], "lead", as_of="2020-02")
    earlier = b.wiki.current("lead").claims[0].recorded
    b.holds("as known before it came", ["unknown", None], "lead", as_of="2020-02", known_at=earlier)


def retraction(b: Bench) -> None:
    """Retracting asks what holds instead, and leaves a later successor alone."""
    _, two, _, three, _, middle, _ = b.record(
        *(_row("tier", "A"), _row("tier", "B", supersedes="#1")),
        *(_row("zone", "A"), _row("zone", "B", supersedes="#3")),
        *(_row("step", "A"), _row("step", "B", supersedes="#5")),
        _row("step", "C", supersedes="#6"),
    )
    b.refuses("without a choice", "choice-needed", lambda: b.wiki.retract(two))
    for id, restore in ((two, True), (three, False), (middle, True)):
        b.wiki.retract(id, restore=restore)
    b.holds("restored", ["current", "A"], "tier")
    b.holds("left unknown", ["unknown", None], "zone")
    b.holds("in the middle of three", ["current", "C"], "step")


def evidence(b: Bench) -> None:
    """A quote must be in its source, and stay there."""
    key, words = "retention", "Logs are kept for 30 days."
    policy = b.source("Policy", "Logs are kept\nfor 30 days.")
    b.refuses(
        "an invented quote",
        "bad-quote",
        lambda: b.wiki.claim(key, "90 days", source=policy, quote="Logs are kept for 90 days."),
    )
    rows = [
        _row(key, "30 days", source=str(source), quote=words)
        for source in (policy, policy, b.source("Audit", words))
    ]
    outcomes = [line.outcome for line in b.wiki.claim_batch(rows).claims]
    b.check(
        "re-wrapped, repeated, another source", ["added", "unchanged", "corroborated"], outcomes
    )
    b.wiki.ingest(b.source("Policy", "Logs are not kept."))
    b.holds("a new version drops the words", ["review", "30 days"], key)


def premises(b: Bench) -> None:
    """Replacing a premise reaches all that rested on it."""
    rows = [_row("runtime", "Python"), _row("framework", "Django", depends_on="#1")]
    premise, *_ = b.wiki.claim_batch([*rows, _row("admin", "built in", depends_on="#2")]).claims
    (b.root / "wiki" / "Stack.md").write_bytes(f"As decided in [[{premise.path}]].\n".encode())
    b.wiki.claim("runtime", "Rust", supersedes=[premise.id])
    b.holds("a dependant", ["review", "Django"], "framework")
    b.holds("its dependant", ["review", "built in"], "admin")
    findings = b.wiki.lint(rules=["cites-superseded"]).findings
    both = [f.path for f in findings if "Python" in f.message and "Rust" in f.message]
    b.check("lint lists the citing page, with both values", True, "wiki/Stack.md" in both)


def values(b: Bench) -> None:
    """Values come back as typed, and a long history has the right head."""
    typed = ["14:00", "3.10", "no", "010", "a: b", "[[x]]"]
    b.record(*(_row("typed", value, scope=str(n)) for n, value in enumerate(typed)))
    b.check("values", typed, [answer.value for answer in b.wiki.current("typed").scoped])
    flips = (_row("flip", "AB"[n % 2], supersedes=f"#{n}" if n else None) for n in range(50))
    b.record(*flips)
    b.holds("after 50 steps of A, B, A, B", ["current", "B"], "flip")


def hand_edits(b: Bench) -> None:
    """Renaming changes nothing, an edit shows, and damage stays in its slot."""
    rows = [_row("font", "Inter"), _row("font", "Lato", supersedes="#1"), _row("size", "12")]
    rows += [_row("tab", "2"), _row("tab", "4", supersedes="#4"), _row("theme", "dark")]
    old, new, size, deleted, _, looped = b.wiki.claim_batch(rows).claims
    (b.root / old.path).rename((b.root / old.path).with_name("Our first font.md"))
    b.edit(new.path, "value: Lato", "value:   'Lato'  # reformatted")
    b.edit(size.path, 'value: "12"', 'value: "14"')
    (b.root / deleted.path).unlink()
    b.edit(looped.path, "value:", f"supersedes: {looped.id}\nvalue:")
    b.holds("an edited value", ["review", "14"], "size")
    b.holds("a deleted record that another names", ["broken", None], "tab")
    b.holds("a self-link", ["broken", None], "theme")
    b.holds("renamed and reformatted", ["current", "Lato"], "font")


def dated_prose(b: Bench) -> None:
    """With no claim recorded, the latest statement leads, and differing figures have no winner."""
    Wiki.init(b.root.with_name("plain"), actor="prover")
    wiki = Wiki.open(b.root.with_name("plain"), actor="prover")
    use, replace = "Use SQLite as the application database.", "Replace SQLite with PostgreSQL."
    early, late = "The nightly backup runs at 02:00.", "The nightly backup runs at 04:00."
    wiki.ingest(
        b.source("2026-01-Kick-off", use),
        b.source("2026-03-Review", replace),
        b.source("2026-02-Runbook", early),
        b.source("2026-04-Incident", late),
    )
    asked = wiki.query("Which database do we use?")
    told = [[cited.text, cited.date, cited.order] for cited in asked.citations]
    history = [[replace, "2026-03", "latest"], [use, "2026-01", "earlier"]]
    b.check("the database, latest first", history, told)
    b.check("it says that this is no record", "statement", asked.basis)
    states = [cited.state for cited in asked.citations]
    b.check("no state changes by date alone", ["current", "current"], states)
    b.story += [asked.lead, *(f'{order}, {date}: "{text}"' for text, date, order in told)]

    asked = wiki.query("When does the nightly backup run?")
    told = [[cited.text, cited.order] for cited in asked.citations]
    b.check("both times are given, and neither as the latest", [[late, None], [early, None]], told)
    b.check("they are said to differ", [[1, 2]], asked.differs)
    b.story += [asked.lead, *(f'{cited.date}: "{cited.text}"' for cited in asked.citations)]


def no_cache(b: Bench) -> None:
    """The files are the only truth: deleting the cache changes no answer."""
    before = b.wiki.in_force(), b.wiki.conflicts()
    shutil.rmtree(b.root.parent / "cache")
    b.check("every answer is the same", True, before == (b.wiki.in_force(), b.wiki.conflicts()))


CASES = (
    replaced_decision,
    contradicting_sources,
    merged_successors,
    proposals,
    two_writers,
    scopes,
    clocks,
    retraction,
    evidence,
    premises,
    values,
    hand_edits,
    no_cache,
    dated_prose,
)
