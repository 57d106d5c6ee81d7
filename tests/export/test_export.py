import json
import re
from html import unescape
from urllib.parse import unquote

import pytest

from wikiagent.operations.export import FORMATS

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
# An id may begin with "q" too. Each planted word of this length has a letter that ids lack.
RANDOM_ID = re.compile(r"\b[0-9a-hjkmnp-tv-z]{8}\b")


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def everything(folder):
    return " ".join(f"{name} {data.decode()}" for name, data in contents(folder).items()).lower()


def test_every_link_in_a_copy_leads_somewhere(bakery, tmp_path):
    bakery.write("wiki/img/oven (1).png", b"\x89PNG")
    bakery.write(
        "wiki/topics/50% & (more).md",
        "![[oven (1).png|300]] [[Till|*it*]] [[Gone]] [[log]]\n",
    )
    patterns = {
        "html": r'(?:href|src)="([^"]+)"',
        "markdown": r"\]\(([^)]+)\)",
        "llms": r"\]\(([^)]+)\)",
    }
    for format, pattern in patterns.items():
        out = tmp_path / format
        bakery.json("export", format, "--out", out)
        texts = [f for f in out.rglob("*") if f.suffix in (".html", ".md", ".txt")]
        links = [
            (f, unescape(url)) for f in texts for url in re.findall(pattern, f.read_text("utf-8"))
        ]
        assert len(links) > 30 and any(url.endswith(".png") for _, url in links)
        for file, url in links:
            path, _, anchor = url.partition("#")
            target = file.parent / unquote(path) if path else file
            assert url == "data:," or target.is_file(), (file, url)
            if anchor and target.suffix == ".html" and target.name != "graph.html":
                assert f'id="{unquote(anchor)}"' in target.read_text("utf-8"), (file, url)
        assert not any("[[" in file.read_text("utf-8") for file in texts)


def test_the_markdown_copy_is_ordinary_markdown(wiki, tmp_path):
    wiki.write("wiki/concepts/Old plan.md", "---\nsuperseded_by: '[[Plan]]'\n---\nTape. ^t1\n")
    wiki.write(
        "wiki/topics/Plan.md",
        "\ufeff---\r\nsummary: 'At 12:30'\r\ntags: [ops]\r\nplugin: kept out\r\n---\r\n"
        "See [[Old plan#^t1|that]] %%not this%% and `[[code]] %%`.\r\n"
        "<!-- nor this -->\r\nEnd.\r\n",
    )
    wiki.json("export", "markdown", "--out", tmp_path / "out")
    files = contents(tmp_path / "out")
    assert files["topics/Plan.md"].decode() == (
        "---\ntitle: Plan\ntype: topic\nsummary: At 12:30\ntags:\n- ops\n---\n\n"
        "See [that](../concepts/Old%20plan.md)  and `[[code]] %%`.\nEnd.\n"
    )
    assert files["concepts/Old plan.md"].endswith(
        b"> **Superseded by** [Plan](../topics/Plan.md)\n\nTape.\n"
    )


def test_what_is_private_leaves_no_trace_unless_asked_for(wiki, tmp_path):
    wiki.json("save", "A database.", "--to", "Postgres")
    (tmp_path / "minutes.md").write_text(
        "# Qminutes\n\nPostgres holds the Qsourced figures for Ben.\n"
    )
    wiki.json("ingest", tmp_path / "minutes.md")
    wiki.json("claim", "pay/place", "Qclaimed", "--source", "Qminutes", "--quote", "Qsourced")
    page = "wiki/sources/Qminutes.md"
    wiki.write(page, wiki.read(page).replace("---\n", "---\nprivate: true\n", 1))
    assert "Qsourced" in wiki.read("wiki/topics/Postgres.md")
    wiki.json("save", "Qprivate. ![[Qscan.png]]", "--to", "Qsecret", "--private")
    wiki.write("wiki/Qscan.png", "picture")
    wiki.write("wiki/Qdraft.png", "picture")
    wiki.write("wiki/personal/Qdiary.md", "---\ntype: topic\n---\nQpersonal.\n")
    wiki.write("wiki/hr/Qstaff.md", "Qrestricted.\n")
    wiki.write("wiki/Qslip.md", "\n---\nprivate: true\n---\nQprivate.\n")
    wiki.write("wiki/Qwithheld.md", "---\npublish: false\n---\nQprivate.\n")
    wiki.write("raw/Qclipping.md", "Qraw.\n")
    wiki.json("wrap", "--file", "-", stdin="Qhandoffs.")
    wiki.json("remember", "editor", "Qmemory")
    wiki.json(
        "save",
        "About [[Qsecret]] and [[Qdiary|Qlabel]].\n\n`[[Qsecret]]`\n\n"
        "![[Qsecret]] ![[Qclipping]] [Qtext](hr/Qstaff.md)\n\n"
        "| a | b |\n|---|---|\n| [[Qsecret|Qbar]] | c |\n\n%% ![[Qdraft.png]] %%",
        "--to", "Open",
    )  # fmt: skip
    matrix = '[access.ola]\nwrite = ["**"]\n[access."*"]\nread = ["**", "!wiki/hr"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + matrix)

    def planted(format, *more):
        wiki.json("export", format, "--out", tmp_path / format, *more)
        text = everything(tmp_path / format)
        assert "postgres" in text
        return set(re.findall(r"\bq(?!u)[a-z]{3,}", RANDOM_ID.sub("", text)))

    assert [planted(format) for format in FORMATS] == [set()] * len(FORMATS)
    classes = ("personal", "private", "restricted", "raw", "handoffs")
    for name in classes:
        assert planted("html", "--include", name) & {f"q{c}" for c in classes} == {f"q{name}"}
    assert planted("html") == set()


@pytest.mark.parametrize("path", ["wiki/Keys.md", "wiki/keys.txt"])
def test_a_credential_stops_the_export(wiki, tmp_path, path):
    wiki.write("wiki/Open.md", "See [[keys.txt]].\n")
    wiki.write(path, f"The token:\n{TOKEN}\n".encode("utf-16"))
    message = wiki.json("export", "html", "--out", tmp_path / "out", code=3)["error"]["message"]
    assert f"{path}:2" in message and TOKEN not in message
    assert not (tmp_path / "out").exists()
    wiki.write("wiki/Open.md", "Nothing.\n")
    wiki.write("wiki/Keys.md", f"---\nprivate: true\n---\n{TOKEN}\n")
    wiki.json("export", "html", "--out", tmp_path / "out")


def test_check_finds_drift_on_either_side_and_writes_nothing(bakery, tmp_path):
    for format, about in FORMATS.items():
        out = ["export", format, "--out", tmp_path / format]
        bakery.json(*out, "--check", code=1)
        assert not (tmp_path / format).exists()
        bakery.json(*out, "--title", "Handbook", "--include", "raw")
        bakery.json(*out, "--check")
        (tmp_path / format / about.start).write_text("Edited.")
        assert bakery.json(*out, "--check", code=1)["changed"] == [about.start]
        bakery.json(*out)
        bakery.json("save", "New.", "--to", format)
        before = contents(tmp_path / format)
        bakery.json(*out, "--check", code=1)
        assert contents(tmp_path / format) == before


def test_it_removes_only_what_it_wrote(wiki, tmp_path):
    out = tmp_path / "out"
    for name in ("a/Plain", "b/Edited"):
        wiki.write(f"wiki/{name}.md", "Text.\n")
    out.mkdir()
    (out / "CNAME").write_text("mine")
    (out / "index.md").write_text("mine")
    assert wiki.json("export", "markdown", "--out", out, code=3)["error"]["code"] == "not-ours"
    assert contents(out) == {"CNAME": b"mine", "index.md": b"mine"}
    (out / "index.md").unlink()
    wiki.json("export", "markdown", "--out", out)
    (out / "b/Edited.md").write_text("mine")
    for name in ("a/Plain", "b/Edited"):
        wiki.write(f"wiki/{name}.md", "---\nprivate: true\n---\nText.\n")
    exported = wiki.json("export", "markdown", "--out", out, code=1)
    assert (exported["removed"], exported["left"]) == (["a/Plain.md"], ["b/Edited.md"])
    assert (out / "CNAME").exists() and not (out / "a").exists()


@pytest.mark.parametrize(
    "manifest", ["{", "[]", '{"title": "", "scope": "", "include": [], "files": {"../x": ""}}']
)
def test_a_damaged_manifest_is_refused(wiki, tmp_path, manifest):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/.wiki-export-prov.json").write_text(manifest)
    assert (
        wiki.json("export", "prov", "--out", tmp_path / "out", code=2)["error"]["code"]
        == "bad-manifest"
    )


@pytest.mark.parametrize(
    ("format", "out"),
    [("markdown", "copy"), ("html", "wiki/site"), ("html", "."), ("html", ".."), ("pdf", "../x")],
)
def test_a_copy_is_not_mixed_into_the_vault(wiki, format, out):
    before = wiki.files()
    assert wiki("export", format, "--out", wiki.root / out).code == 2
    assert wiki.files() == before


def test_the_prov_package_reads_the_provenance(bakery, tmp_path):
    model = pytest.importorskip("prov.model")
    rival = bakery.json("claim", "backup/time", "05:00", "--actor", "Åsa B")["id"]
    bakery.json("retract", rival, "--unknown")
    bakery.json("export", "prov", "--out", tmp_path / "out")
    document = model.ProvDocument.deserialize(str(tmp_path / "out/prov.json"), format="json")
    labels = {e.identifier: str(e.label) for e in document.get_records(model.ProvElement)}
    derived = {
        (labels[d.args[0]], *map(str, d.get_asserted_types()), labels[d.args[1]])
        for d in document.get_records(model.ProvDerivation)
    }
    assert ("app/database is PostgreSQL", "prov:Revision", "app/database is SQLite") in derived
    assert ("backup/time is 02:00", "prov:Quotation", "Runbook") in derived
    assert {str(agent.label) for agent in document.get_records(model.ProvAgent)} == {"ola", "Åsa B"}
    (gone,) = document.get_records(model.ProvInvalidation)
    assert labels[gone.args[0]] == "backup/time is 05:00"
    assert str(tmp_path) not in json.dumps(document.serialize(format="json"))


def test_a_scope_is_handed_only_its_own_part_now_and_later(wiki, tmp_path):
    for scope in ("wisla/prod", "wislanko"):
        wiki.json("save", "See [[Forgotten]].", "--to", f"Plan {scope[-4:]}", "--scope", scope)
        wiki.json("claim", "app/db", f"db-{scope[-4:]}", "--scope", scope)
    wiki.json("save", "No scope.", "--to", "Forgotten")
    wiki.write("raw/forgotten.txt", "Not ingested.")
    out = tmp_path / "out"
    assert "several scopes: wisla, wislanko" in wiki("export", "html", "--out", out).out
    wiki.json("export", "html", "--out", out, "--scope", "wsla", code=2)
    for more in (["--scope", "Wisla"], ["--include", "raw"]):
        wiki.json("export", "html", "--out", out, *more)
        text = everything(out)
        assert "plan prod" in text and "db-prod" in text
        assert "anko" not in text and "forgotten" not in text


def test_links_stay_readable_in_any_script_and_a_mistyped_scope_lists_the_others(wiki, tmp_path):
    wiki.json("save", "Бюджет.", "--to", "Статус работ", "--scope", "sever")
    wiki.json("save", "См. [[Статус работ]].", "--to", "Обзор", "--scope", "sever")
    wiki.json("export", "markdown", "--out", tmp_path / "md")
    assert "(Статус%20работ.md)" in (tmp_path / "md/topics/Обзор.md").read_text("utf-8")
    wiki.json("export", "html", "--out", tmp_path / "site")
    (page,) = (tmp_path / "site").rglob("Обзор.html")
    links = [unquote(url) for url in re.findall(r'<p>См. <a href="(.*?)"', page.read_text("utf-8"))]
    assert [(page.parent / link).exists() for link in links] == [True]
    assert (
        "scopes: sever." in wiki("export", "html", "--scope", "sevr", "--out", tmp_path / "x").err
    )
