"""What the site holds: claims, changes, a folder's own pages, and nothing that is withheld."""

import os
import shutil

import pytest

from wikiagent.operations.export.site import bodies


def test_a_page_shows_its_claims_and_their_timeline(bakery, site):
    old = bakery.json("claim", "ui/theme", "grey", "--about", "Till", "--from", "2024-03")["id"]
    bakery.json("claim", "ui/theme", "blue", "--supersedes", old, "--from", "2025-01-05")
    bakery.json("claim", "till/port", "8080", "--from", "2025-06-01")
    mirror = "<!-- wiki:now -->\nAn old mirror.\n<!-- /wiki:now -->\n"
    bakery.write("wiki/entities/Till.md", bakery.read("wiki/entities/Till.md") + mirror)
    out = site(bakery)

    assert out.texts("Till", ".holding .value") == ["8080", "blue"]
    since, _, replaced = out.texts("Till", ".holding .facts")[1].split(" · ")
    assert (since, replaced) == ("Since 2025-01-05", "replaced grey")
    assert out.texts("Till", ".events dt") == ["2025-06-01", "2025-01-05", "2024-03"]
    assert "old mirror" not in out.everything()
    keys = ["backup/time", "till/port", "ui/theme"]
    assert [k for k in out.texts("decisions.html", "h3 code") if k in keys] == keys
    assert out.texts("decisions.html", "h3 code")[1] == "app/database"
    assert "ui/theme blue, replacing grey, from 2025-01-05 Current" in out.texts(
        "changes.html", "dd"
    )
    assert "02:00 or 04:00" in out.texts("index.html", "[id='site:disputed']")[0]
    (claim,) = (link for link in out.find("index.html", ".holding a") if link.text == "PostgreSQL")
    notice = out.follow(claim).find_class("notice")[0]
    assert notice.text_content() == "In force. It replaced app/database is SQLite"

    bakery.write("wiki/entities/Till.md", "# Till\n\n## Timeline\n- Mine.\n")
    assert site(bakery).texts("Till", "main h2") == ["What holds now", "Timeline"]


def test_a_page_shows_the_keys_that_name_it_and_not_another_projects(wiki, site):
    wiki.write("wiki/RFC 41.md", "---\nscope: acme\n---\n# RFC 41\n")
    wiki.write("wiki/API.md", "---\nscope: acme\n---\n# API\n")
    wiki.json("claim", "RFC/41/status", "Accepted", "--scope", "acme")
    wiki.json("claim", "api/port", "8080", "--scope", "globex")
    out = site(wiki)
    assert out.texts("RFC 41", ".holding .value") == ["Accepted"]
    assert out.texts("API", ".holding .value") == []


def test_a_broken_key_is_not_shown_as_holding(bakery, site):
    (page,) = (p for p in bakery.files() if "claims/app" in p and "value: Post" in bakery.read(p))
    (bakery.root / page).unlink()
    out = site(bakery)

    assert "app/database" not in " ".join(out.texts("index.html", ".holding"))
    assert "app/database Broken" in out.texts("decisions.html", "h3")


def test_a_folders_own_index_log_and_review_are_published(folder, site):
    folder.write("Secret.md", "---\nprivate: true\n---\nZebra.\n")
    folder.write("index.md", "My index.\n\n- [[Secret]]: on the zebra\n- [[log]]\n")
    folder.write("log.md", "## 2026-01-02\nMy log, of [[Secret]]. ![[a.png]]\n")
    folder.write("review.md", "My review.\n")
    folder.write("current.md", "---\nprivate: true\n---\nZebra.\n")
    folder.write("a.png", "picture")
    out = site(folder)

    assert out.texts("index.html", "article") == ["My index. log"]
    assert out.texts("log", "article") == ["2026-01-02 My log, of (withheld)."]
    assert out.texts("review", "article") == ["My review."] and out.find("log", "img")
    assert "zebra" not in out.everything().lower() and "Secret" not in out.everything()
    assert out.texts("index.html", "nav a") == ["Home", "Graph", "Other pages3"]

    folder.write("Home.md", "Welcome to [[review]].\n")
    out = site(folder)
    assert out.follow(out.find("index.html", "article a")[0]).findtext(".//h1") == "review"


def test_only_a_persons_part_of_a_generated_page_is_published(bakery, site):
    assert not list(site(bakery).folder.glob("pages/*.html"))
    bakery.write("wiki/review.md", bakery.read("wiki/review.md") + "\nAsk on Friday.\n")
    out = site(bakery)

    assert [file.name for file in out.folder.glob("pages/*.html")] == ["review.html"]
    assert out.texts("review", "article") == ["Ask on Friday."]


@pytest.mark.parametrize("embed", ["![[Plan]]", "![[Plan#Part]]", "![[Plan#^b]]", "![[Between]]"])
def test_an_embed_follows_its_page_into_privacy_on_the_next_export(wiki, site, embed):
    plan = "## Part\nZebra %%Gnu%% ![[zebra.png]] ^b\n"
    wiki.write("wiki/Plan.md", plan)
    wiki.write("wiki/zebra.png", "picture")
    wiki.write("wiki/Between.md", "![[Plan]]\n")
    wiki.write("wiki/Host.md", f"Okapi {embed}\n")
    out = site(wiki)
    assert "Zebra" in out.texts("Host", "main")[0] and "Gnu" not in out.everything()

    wiki.write("wiki/Plan.md", f"---\nprivate: true\n---\n{plan}")
    assert "zebra" not in site(wiki).everything().lower()
    assert "Zebra" in site(wiki, "--include", "private").texts("Host", "main")[0]
    assert "zebra" not in site(wiki).everything().lower()


def test_a_second_export_renders_only_what_changed_and_equals_a_first(bakery, site, monkeypatch):
    bakery.write("wiki/Host.md", "![[Till]] [[Till#New]] [[Later]]\n")
    site(bakery)
    bakery.write("wiki/entities/Till.md", "Changed.\n\n## New\n")
    bakery.write("wiki/Later.md", "Here.\n")
    rendered, render = [], bodies.render
    monkeypatch.setattr(bodies, "render", lambda *job: rendered.append(job[1]) or render(*job))

    assert site(bakery).texts("Host", ".embed") == ["Till Changed. New"]
    assert rendered == ["Later", "Till"]
    shutil.rmtree(os.environ["WIKI_CACHE_DIR"])
    assert not site(bakery, "--check").exported["drifted"] and len(rendered) > 10


def test_an_unchanged_page_loses_a_name_that_a_private_page_has_taken(wiki, site):
    wiki.write("wiki/Open.md", "See [[Zebra]].\n")
    wiki.write("wiki/Plan.md", "---\nprivate: true\n---\nText.\n")
    assert "Zebra" in site(wiki).texts("Open", "article")[0]

    wiki.write("wiki/Plan.md", "---\nprivate: true\naliases: [Zebra]\n---\nText.\n")
    assert "Zebra" not in site(wiki).everything()
