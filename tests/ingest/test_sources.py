import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from wikiagent.operations.ingest import run

NOTE = "# Café runbook\n\nBackups run every night at 02:00 and are kept for thirty days.\n"
KEY = "AKIA" + "Q7RM2XK5PLW4ZT3B"


def one(wiki, *arguments, **options):
    [source] = wiki.json("ingest", *arguments, **options)["sources"]
    return source


def test_a_file_is_kept_described_logged_and_added_once(wiki, file, errors):
    source = one(wiki, file("notes/run.md", NOTE), "--tag", "ops")
    assert (source["outcome"], source["page"]) == ("added", "wiki/sources/Café runbook.md")
    assert wiki.read(source["raw"]) == wiki.read(source["text"]) == NOTE
    page = wiki.read(source["page"])
    assert "thirty days. (line 3)" in page and "- ops" in page
    assert "ingest | Café runbook" in wiki.read("wiki/log.md")
    assert "[[Café runbook]]" in wiki.read("wiki/index.md") and errors() == []
    before = wiki.files()
    assert one(wiki, file("copy.md", NOTE))["outcome"] == "unchanged"
    assert wiki.files() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_a_file_as_windows_saves_it_reads_the_same(wiki, file, encoding):
    source = one(wiki, file("Mój plik 🙂.MD", NOTE.replace("\n", "\r\n").encode(encoding)))
    assert (source["page"], wiki.read(source["text"])) == ("wiki/sources/Café runbook.md", NOTE)


def test_versions_go_by_origin_and_never_by_name(wiki, file, errors):
    first = one(wiki, file("a/notes.md", NOTE))
    wiki.write(first["page"], wiki.read(first["page"]) + "\nMy remark.\n")
    assert one(wiki, file("b/notes.md", NOTE + "B.\n"))["page"] != first["page"]
    second = one(wiki, file("a/notes.md", NOTE.replace("02:00", "04:00")))
    assert (second["outcome"], second["page"]) == ("updated", first["page"])
    page = wiki.read(first["page"])
    assert "at 04:00" in page and "at 02:00" not in page and "My remark." in page
    assert wiki.read(first["raw"]) == NOTE
    assert one(wiki, file("c.md", "Third."), "--replaces", first["page"])["page"] == first["page"]
    assert one(wiki, file("c.md", "Fourth."), "--new")["outcome"] == "added"
    assert errors() == []


def test_what_waits_in_raw_keeps_its_name_even_when_edited(wiki, errors):
    wiki.write("raw/clip.md", NOTE)
    assert one(wiki)["raw"] == "raw/clip.md"
    assert wiki.json("status")["pending"] == wiki.json("ingest")["sources"] == []
    wiki.write("raw/clip.md", NOTE + "Edited.\n")
    assert one(wiki, "raw/clip.md")["outcome"] == "updated"
    assert NOTE.encode() in [data for path, data in wiki.files().items() if "raw/clip." in path]
    assert errors() == []


@pytest.mark.parametrize(
    "says",
    ['source: "[[clip]]"', "sources: [clip.md]", "path: raw/clip.md", "url: http://a.test/x"],
)
def test_a_raw_file_with_another_tools_summary_is_not_ingested_twice(wiki, says):
    wiki.write("raw/clip.md", f"---\nsource: http://a.test/x\n---\n{NOTE}")
    wiki.write("wiki/sources/Theirs.md", f"---\ntype: source\n{says}\n---\nTheir summary.\n")
    assert wiki.json("status")["pending"] == []
    source = one(wiki, "raw/clip.md")
    assert (source["outcome"], source["page"]) == ("unchanged", "wiki/sources/Theirs.md")
    assert one(wiki, "raw/clip.md", "--redo")["page"] == "wiki/sources/Theirs.md"
    assert "Their summary." in wiki.read("wiki/sources/Theirs.md")


def test_bad_files_are_named_and_do_not_stop_the_rest(wiki, file):
    file("in/empty.md", ""), file("in/good.md", NOTE), file("in/key.txt", f"key = {KEY}\n")
    file("in/cut.pdf", b"%PDF-1.4\n1 0"), file("in/tool.exe", b"MZ"), file("in/.git/x.md", "x")
    done = wiki.json("ingest", "in", "absent.md", code=1)
    codes = {source["input"].removeprefix("in")[1:]: source["code"] for source in done["sources"]}
    assert codes == {
        "cut.pdf": "truncated", "empty.md": "empty", "good.md": None, "key.txt": "secret",
        "bsent.md": "not-found",
    }  # fmt: skip
    assert len(done["skipped"]) == 1 and not any(KEY.encode() in d for d in wiki.files().values())
    assert one(wiki, "in/key.txt", "--allow-secret")["outcome"] == "added"


def test_markup_in_a_source_stays_text(wiki, errors):
    text = "---\ntitle: '[[x]] <b>'\nscope: acme\nsupersedes: '[[y]]'\n---\n"
    text += "See [[Nowhere]] and <script>alert(1)</script> for the whole of this story.\n"
    page = wiki.read(one(wiki, "-", stdin=text + "\n## [2020-01-01 00:00] ingest | Fake\n")["page"])
    assert "\nscope" not in page and "\nsupersedes" not in page
    assert r"\<script>" in page.partition("# ")[2]
    assert len(wiki.json("log")["entries"]) == 2 and errors() == []


def test_an_interrupted_run_keeps_its_batches_and_resumes(wiki, file, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SOURCES", 2)
    for n in range(5):
        file(f"in/{n}.md", f"Note number {n}.")

    def interrupt(done, total, item):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wiki.api.ingest("in", progress=interrupt)
    outcomes = [source["outcome"] for source in wiki.json("ingest", "in")["sources"]]
    assert outcomes == ["unchanged"] * 2 + ["added"] * 3


def test_a_dry_run_writes_nothing(wiki, file):
    before = wiki.files()
    assert "Café runbook" in wiki.json("ingest", file("a.md", NOTE), "--dry-run")["diff"]
    assert wiki.files() == before


def test_an_image_needs_a_transcript_which_is_marked(wiki, file):
    file("board.png", b"\x89PNG\r\n\x1a\n" + bytes(40))
    assert "--text" in one(wiki, "board.png", code=1)["error"]
    source = one(wiki, "board.png", "--text", file("t.txt", NOTE))
    assert "transcript: true" in wiki.read(source["page"]) and wiki.read(source["text"]) == NOTE


def test_a_lost_raw_file_comes_back(wiki, file, errors):
    source = one(wiki, file("a.md", NOTE))
    (wiki.root / source["raw"]).unlink(), (wiki.root / source["text"]).unlink()
    assert one(wiki, "a.md")["outcome"] == "updated" and errors() == []


def test_a_url_is_fetched_again_only_on_refresh(wiki):
    served = []

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            served.append(self.path)
            self.send_response(404 if self.path == "/gone" else 200)
            self.send_header("Content-Type", "text/markdown")
            self.end_headers()
            self.wfile.write(f"{NOTE}Visit {len(served)}.\n".encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        good, gone = wiki.json("ingest", f"{url}/post#top", f"{url}/gone", code=1)["sources"]
        assert "404" in gone["error"] and f"url: {url}/post\n" in wiki.read(good["page"])
        assert one(wiki, f"{url}/post")["outcome"] == "unchanged" and len(served) == 2
        assert one(wiki, "--refresh")["outcome"] == "updated"
        server.shutdown()


def test_a_paper_is_cited_by_page(wiki, shared):
    done = wiki.json("ingest", shared / "documents" / "two-column-paper.pdf")
    page = wiki.read(done["sources"][0]["page"])
    assert "author: Tian Zhou" in page and "doi:" in page and ".pdf#page=1|page 1]]" in page
    assert ".pdf#page=" in wiki.read("wiki/entities/FEDformer.md")


@pytest.mark.parametrize("named", ["inbox", "."])
def test_notes_kept_beside_the_wiki_are_sources_and_its_own_files_are_not(wiki, named):
    wiki.write("inbox/a.md", NOTE)
    wiki.json("save", "Mine.", "--to", "Backups")
    done = wiki.json("ingest", wiki.root / named)
    assert [source["page"] for source in done["sources"]] == ["wiki/sources/Café runbook.md"]
    assert done["skipped"] == []
    assert one(wiki, wiki.root / "wiki/index.md", code=1)["code"] == "generated"


@pytest.mark.skipif(sys.platform != "linux", reason="needs symbolic links, and Linux's odd files")
def test_nothing_in_a_folder_is_passed_over_unseen(wiki, file):
    file("in/caf\udce9.txt", "The first note.")
    file("in/caf\udce8.txt", "The second note.")
    os.symlink(os.path.abspath(os.path.dirname(file("other/a.md", NOTE))), "in/more")
    done = wiki.json("ingest", "in")
    assert [source["outcome"] for source in done["sources"]] == ["added", "added"]
    assert done["skipped"] == ["in/more"]


def test_prose_between_two_rules_is_not_taken_for_properties(wiki):
    source = one(wiki, "-", stdin="---\n\nThe zebras arrive on Monday.\n\n---\n\nFeed them.\n")
    assert "summary: The zebras arrive" in wiki.read(source["page"]) and not source["warnings"]


@pytest.mark.parametrize(
    "header, private",
    [("---\nprivate: true\n---", True), ("+++\npublish = false\n+++", True),
     ("---\ntitle: a: [\nPrivate: 'yes'\n---", True), ("---\nprivate: false\n---", False),
     ("Set this:\n\nprivate: true", False)],
)  # fmt: skip
def test_a_note_that_calls_itself_private_stays_so(wiki, file, header, private):
    source = one(wiki, file("a.md", f"{header}\n{NOTE}"))
    assert (Path(source["page"]).stem not in wiki.read("wiki/index.md")) == private


def test_a_private_page_makes_a_private_source(wiki):
    path = wiki.json("save", "The zebras are ill.", "--to", "Diary", "--type", "personal")["path"]
    assert "private: true" in wiki.read(one(wiki, wiki.root / path)["page"])
