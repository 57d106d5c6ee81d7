"""Each rule, on a vault with that one fault."""

import json
import subprocess
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import pytest

from wikiagent import catalog
from wikiagent.operations.lint.table import RULES

CASES = json.loads((Path(__file__).parents[1] / "markdown" / "link-cases.json").read_bytes())


def page(body="", **properties):
    lines = [f"{key}: {value}\n" for key, value in {"summary": "A note.", **properties}.items()]
    return f"---\n{''.join(lines)}---\n{body}\n"


def found(wiki, rule):
    findings = wiki("lint", "--json", "--rule", rule).json["findings"]
    return [(each["path"], each["line"]) for each in findings]


def messages(wiki, rule, *options):
    findings = wiki("lint", "--json", "--rule", rule, *options).json["findings"]
    return [each["message"] for each in findings]


def test_a_new_vault_is_clean(wiki):
    assert wiki.json("lint", "--strict")["findings"] == []
    assert "no findings" in wiki("lint").out


def test_any_folder_is_linted_and_left_alone(folder):
    folder.write("a.md", page("[[b]] [[nowhere]]\n[[nowhere]] `[[code]]`"))
    folder.write("b.md", page("[[a]]"))
    before = folder.files()
    report = folder.json("lint", code=1)
    assert report["pages"] == 2
    assert [(f["rule"], f["severity"], f["path"], f["line"]) for f in report["findings"]] == [
        ("broken-link", "error", "a.md", 4),
        ("broken-link", "error", "a.md", 5),
    ]
    assert folder.files() == before and len(list(folder.root.iterdir())) == 2


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_obsidians_rules_for_links(folder, case):
    for path, text in case["files"].items():
        folder.write(path, text)
    findings = folder.api.lint(rules=["broken-link", "broken-anchor"]).findings
    for rule, expected in (("broken-link", "broken"), ("broken-anchor", "broken_anchors")):
        places = [{"file": each.path, "line": each.line} for each in findings if each.rule == rule]
        assert places == case[expected]


def test_warnings_fail_only_when_strict(folder):
    folder.write("alone.md", page())
    assert (folder("lint").code, folder("lint", "--strict").code) == (0, 1)


def test_a_broken_link_suggests_near_names(folder):
    folder.write("glaze-recipes.md", page())
    folder.write("cone-10.md", page())
    folder.write(
        "a.md", page("[[Glaze Recipes]]\n[[glaze-recipies]]\n[[old/cone-10]]\n[[cone-11]]")
    )
    assert [message.split(". ", 1)[1] for message in messages(folder, "broken-link")] == [
        "It means glaze-recipes.md: run `wiki lint --fix`.",
        "Did you mean glaze-recipes.md?",
        "Did you mean cone-10.md?",
        "Create it, or correct the link.",
    ]


def test_anchors(folder):
    folder.write("kiln.md", page("## Loading the shelves\n\nText. ^id"))
    folder.write("log.md", "## History\n[[gone]]\n")
    folder.write(
        "a.md", page("[[kiln#loading-the-shelves]]\n[[kiln#^id]] [[log#History]]\n[[#^x]]")
    )
    assert found(folder, "broken-anchor") == [("a.md", 4), ("a.md", 6)]
    assert "Did you mean 'Loading the shelves'?" in messages(folder, "broken-anchor")[0]
    assert found(folder, "broken-link") == []


def test_tied_and_captured_links_are_ambiguous(folder):
    for path in ("wiki/x/ash.md", "wiki/y/ash.md", "wiki/entities/claude.md", "CLAUDE.md"):
        folder.write(path, page())
    folder.write("wiki/z/a.md", page("[[ash]]\n[[claude]]\n[[x/ash]]"))
    assert found(folder, "ambiguous-link") == [("wiki/z/a.md", 4), ("wiki/z/a.md", 5)]


def test_a_wanted_page_needs_several_pages_and_no_definition(folder):
    folder.write("a.md", page("[[Slip]] [[once]] [[once]] [[Biscuit]] ![[x.png]]"))
    folder.write("b.md", page("[[slip]] [[Biscuit]] ![[x.png]]"))
    folder.write("bisque.md", page(aliases="[Biscuit]"))
    assert messages(folder, "wanted-page") == ["2 pages link to 'Slip'. Write that page."]


def test_the_index_the_log_and_a_page_itself_do_not_adopt_an_orphan(folder):
    folder.write("index.md", "[[salt firing]]")
    folder.write("log.md", "[[salt firing]]")
    folder.write("salt firing.md", page("[[salt firing]] [[a]] [[b]]"))
    folder.write("数据库.md", page())
    folder.write("a.md", page("`salt firing`\n\nWe tried Salt-Firing. 我们的数据库很大"))
    folder.write("b.md", page("Basalt firing."))
    assert found(folder, "orphan") == [("salt firing.md", 1), ("数据库.md", 1)]
    assert all(m.endswith("mentioned: a.md:6.") for m in messages(folder, "orphan", "--suggest"))


def test_staleness_goes_by_type(folder):
    old = date.today() - timedelta(days=120)
    for type in ("project", "concept", "source"):
        folder.write(f"{type}.md", page(type=type, updated=f"{old:%d %B %Y}"))
    folder.write("template.md", page(last_updated="YYYY-MM-DD"))
    assert found(folder, "stale") == [("project.md", 4), ("template.md", 3)]
    folder.write("wiki.toml", "[lint]\nstale_days = { default = 100, project = 0 }")
    assert found(folder, "stale") == [("concept.md", 4), ("template.md", 3)]


def test_frontmatter(folder):
    folder.write("none.md", "Text")
    folder.write("bad.md", "---\na: b\ntitle: a: b\n---\n")
    folder.write("terse.md", "---\na: b\n---\n")
    folder.write("other.md", "---\r\ndescription: Fine.\r\n---\r\n".encode("utf-16"))
    folder.write("binary.md", bytes(range(256)) * 4)
    assert found(folder, "missing-frontmatter") == [("none.md", 1)]
    assert found(folder, "bad-frontmatter") == [("bad.md", 3)]
    assert found(folder, "missing-summary") == [("terse.md", 1)]
    assert found(folder, "unreadable-page") == [("binary.md", 1)]


def test_twins(folder):
    for name in ("a/Glaze test", "b/glaze-tests", "a/README", "b/README", "kiln"):
        folder.write(f"{name}.md", page())
    folder.write("kiln (Ola's conflicted copy 2026-03-04).md", page())
    folder.write("sources/kiln.md", page(type="source"))
    assert [path for path, _ in found(folder, "duplicate-page")] == [
        "b/glaze-tests.md",
        "kiln (Ola's conflicted copy 2026-03-04).md",
    ]


def test_index_drift(wiki):
    path = wiki.json("save", "Hot.", "--to", "Kiln", "--summary", "An oven.")["path"]
    assert found(wiki, "index-drift") == []
    wiki.write(path, wiki.read(path).replace("An oven.", "A hot oven."))
    assert messages(wiki, "index-drift") == ["The index is out of date. Run `wiki lint --fix`."]
    wiki.write("wiki/new.md", page())
    assert messages(wiki, "index-drift")[0].startswith("wiki/new.md is not in the index")


def test_sources_that_wait_change_or_go(wiki):
    wiki.write("raw/talk.md", "# Talk\n\nThe kiln is hot.\n")
    assert found(wiki, "unsummarized-source") == [("raw/talk.md", 1)]
    source = wiki.json("ingest")["sources"][0]
    assert {each["rule"] for each in wiki.json("lint")["findings"]} <= {"orphan"}
    wiki.write("raw/talk.md", "# Talk\n\nThe kiln is icy.\n")
    assert found(wiki, "raw-changed") == [("raw/talk.md", 1)]
    (wiki.root / "raw/talk.md").unlink()
    assert [path for path, _ in found(wiki, "raw-missing")] == [source["page"]]


@pytest.mark.parametrize("damage", ["edit", "cut the end", "delete"])
def test_a_rewritten_log(wiki, damage):
    before = wiki.read("wiki/log.md")
    wiki.json("save", "Hot.", "--to", "Kiln")
    assert found(wiki, "log-rewritten") == []
    wiki.write("wiki/log.md", wiki.read("wiki/log.md").replace("Kiln", "Oven"))
    if damage == "cut the end":
        wiki.write("wiki/log.md", before)
    if damage == "delete":
        (wiki.root / "wiki/log.md").unlink()
    assert [path for path, _ in found(wiki, "log-rewritten")] == ["wiki/log.md"]


def test_merge_markers_outside_code(folder):
    conflict = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> branch\n"
    folder.write("a.md", page(f"```\n{conflict}```\n\n{conflict}"))
    assert found(folder, "merge-markers") == [("a.md", 12)]


def test_a_secret_is_named_and_never_shown(folder):
    token = "ghp_" + "k3Jd9sLq2Wm8Zx5Vb1Nc7Rt4Yh6Up0Ae3GfQ"
    folder.write("a.md", page(f"Use {token}."))
    assert found(folder, "secret") == [("a.md", 4)]
    assert token not in folder("lint").out + folder("lint", "--json").out


def test_rules_and_paths_can_be_switched_off(folder):
    for path in ("a.md", "drafts/b.md", "x/y/c.tmp.md"):
        folder.write(path, page("[[nowhere]]"))
    folder.write(
        "wiki.toml",
        '[lint]\ndisable = ["orphan", "index-drift"]\nignore = ["drafts", "**/*.tmp.md"]',
    )
    findings = folder.json("lint", code=1)["findings"]
    assert [(each["rule"], each["path"]) for each in findings] == [("broken-link", "a.md")]
    folder.write("wiki.toml", '[lint]\ndisable = ["orphans"]')
    result = folder("lint")
    assert (
        result.code == 2 and "wiki.toml" in result.err and "'orphans' is not a rule" in result.err
    )


def test_the_terminal_view_stays_short(folder):
    folder.write("a.md", page("[[nowhere]]\n" * 20_000))
    out = folder("lint").out
    assert len(out.splitlines()) < 25 and "10 of 20,000: wiki lint --rule broken-link" in out


def test_github_annotations_are_relative_to_the_repository(folder):
    subprocess.run(["git", "init", "-q", folder.root.parent], check=True)
    folder.write("a, b.md", page("[[100%]]"))
    assert folder("lint", "--format", "github").out.splitlines()[0] == (
        "::error file=my vault/a%2C b.md,line=4,title=broken-link"
        "::No file is named '100%25'. Create it, or correct the link."
    )


def test_a_warm_run_reads_no_page_and_sees_each_edit(folder, monkeypatch):
    folder.write("a.md", page("The nightly backup runs at 02:00. [[b]] [[Kilns]]"))
    folder.write("b.md", page("The nightly backup runs at 04:00. [[a]]"))
    cold = folder.json("lint", code=1)
    with monkeypatch.context() as patched:
        real = catalog.View.text
        read = []
        patched.setattr(catalog.View, "text", lambda v, path: read.append(path) or real(v, path))
        assert folder.json("lint", code=1) == cold
    assert not {"a.md", "b.md"} & set(read)
    folder.write("b.md", page("The nightly backup runs at 02:00. [[a]]", aliases="[Kilns]"))
    (finding,) = folder.json("lint", code=1)["findings"]
    assert "It means b.md" in finding["message"]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("obsidian-help-en", {"broken-link": 6}),
        ("research-zh", {"broken-link": 7, "bad-frontmatter": 3}),
        ("maths-en", {"broken-link": 215, "bad-frontmatter": 3}),
    ],
)
def test_real_vaults(shared_vault, name, counts):
    vault = shared_vault(name)
    before = vault.files()
    findings = json.loads(vault("lint", "--json").out)["findings"]
    assert Counter(each["rule"] for each in findings if each["severity"] == "error") == counts
    assert not any(each["rule"] == "possible-contradiction" for each in findings)
    assert vault.files() == before


def test_every_rule_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "lint.md").read_text(encoding="utf-8")
    errors, _, warnings = manual.partition("| Warning |")
    for name, rule in RULES.items():
        assert f"| `{name}` |" in (errors if rule.severity == "error" else warnings)


def test_namesakes_are_duplicates_only_within_one_scope(wiki):
    for name, scope in (("Martin", "wisla"), ("Martin (sever)", "sever"), ("Martin 2", "sever")):
        wiki.write(f"wiki/entities/{name}.md", f"---\ntitle: Martin\nscope: {scope}\n---\n")
    (found,) = wiki.json("lint", "--rule", "duplicate-page")["findings"]
    assert "Martin (sever)" in found["path"] + found["message"] and "Martin.md" not in str(found)
