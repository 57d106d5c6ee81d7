"""`ingest --reread` replaces a misread text, reviews the claims on it, and can be undone."""

NOTE = """<html><body><h1>Water trial</h1>
<p>The Brine Tank held 10<sup>6</sup> cells in each litre of its water.</p>
<p>The launch is on <span style="text-decoration:line-through">3 May</span> 17 June this year.</p>
<p>Members pay forty euros a month for the studio.</p><img src="a.png"></body></html>"""


def test_a_vault_of_the_first_release_is_read_again_and_that_is_undone(folder, release, tmp_path):
    (note := tmp_path / "trial.html").write_text(NOTE)
    vault = ("--vault", folder.root)
    release("init", folder.root)
    release("ingest", note, *vault)
    release("gather", "Brine Tank", *vault)
    quotes = {"cells": ("106", "held 106 cells"), "launch": ("3 May", "The launch is on 3 May"),
              "fee": ("forty euros", "Members pay forty euros")}  # fmt: skip
    for key, (value, quote) in quotes.items():
        release("claim", key, value, "--source", "Water trial", "--quote", quote, *vault)
    before = folder.files()

    def states():
        return [folder("current", "--json", key).json["state"] for key in quotes]

    def advice():
        return [
            c["mend"] for c in folder("doctor", "--json").json["checks"] if "reread" in c["mend"]
        ]

    assert states() == ["current"] * 3 and advice()
    assert folder("ingest", "--reread", "--dry-run").code == 1
    assert folder.files() == before

    done = folder("ingest", "--reread")
    assert "- The Brine Tank held 106 cells" in done.out and "+ The Brine Tank held 10⁶" in done.out
    assert done.out.count("review  ") == 2
    assert states() == ["review", "review", "current"] and not advice()
    assert (
        "106"
        not in folder.read("wiki/entities/Brine Tank.md").partition("\n# ")[2].split("<!--")[0]
    )
    assert "held 10⁶ cells" in folder.read("wiki/entities/Brine Tank.md")
    assert "bad-quote" not in folder("lint", "--json").out
    assert folder.json("ingest", "--reread", note)["op"] is None

    folder.json("undo")
    assert states() == ["current"] * 3
    assert {**folder.files(), "wiki/log.md": b""} == {**before, "wiki/log.md": b""}


def test_reading_again_never_garbles_a_text_or_replaces_a_transcript(wiki, tmp_path):
    (tmp_path / "a.txt").write_bytes("Żółw śpi w łóżku.".encode("cp852"))
    (tmp_path / "b.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    wiki.json("ingest", tmp_path / "a.txt", "--encoding", "cp852")
    wiki.json("ingest", tmp_path / "b.png", "--text", "-", stdin="A kiln.")
    before = wiki.files()
    done = wiki.json("ingest", "--reread", tmp_path / "a.txt", tmp_path / "b.png", code=1)
    assert [source["code"] for source in done["sources"]] == ["encoding", "transcript"]
    assert wiki.files() == before
    assert wiki("ingest", "--reread", "--redo").code == 2
