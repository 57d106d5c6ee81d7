def fill(wiki, count):
    for n in range(count):
        wiki.write(f"wiki/concepts/Idea {n:04}.md", f"---\nsummary: About {n}\n---\n")


def test_text_around_the_markers_survives_and_its_pages_are_not_listed_twice(wiki):
    wiki.json("save", "First.", "--to", "A")
    wiki.write("wiki/index.md", "Start at [[A]], the best page.\n\n" + wiki.read("wiki/index.md"))
    wiki.json("save", "Second.", "--to", "B")
    index = wiki.read("wiki/index.md")
    assert index.startswith("Start at [[A]], the best page.\n")
    assert index.count("[[A]]") == 1 and "- [[B]]: Second." in index


def test_a_name_that_two_files_have_is_linked_by_path(wiki):
    wiki.json("save", "Ours.", "--to", "Notes")
    wiki.write("raw/Notes.md", "Theirs.")
    wiki.json("save", "x", "--to", "Other")
    assert "- [[wiki/topics/Notes|Notes]]: Ours." in wiki.read("wiki/index.md")


def test_a_private_page_is_in_neither_index_nor_log(wiki):
    wiki.json("save", "Hush.", "--to", "Salaries", "--private")
    assert "Salaries" not in wiki.read("wiki/index.md") + wiki.read("wiki/log.md")


def test_a_claim_is_listed_by_what_it_says_and_a_verdict_not_at_all(wiki):
    claim = wiki.json("claim", "app/database", "PostgreSQL", "--proposed")
    wiki.json("accept", claim["id"])
    (line,) = [line for line in wiki.read("wiki/index.md").split("\n") if "[[app-database" in line]
    assert line == f"- [[app-database-{claim['id']}|app/database is PostgreSQL]]"
    assert wiki.json("lint", "--rule", "index-drift")["findings"] == []


def test_a_large_index_is_split_and_one_page_rewrites_one_part(wiki):
    fill(wiki, 1200)
    wiki.json("save", "x", "--to", "First")
    parts = {p: t.decode() for p, t in wiki.files().items() if p.startswith("wiki/index/")}
    assert len(parts) > 3 and len(wiki.read("wiki/index.md")) < 2000
    assert sum(text.count("\n- [[") for text in parts.values()) == 1201

    changed = wiki.json("save", "x", "--to", "Idea 0600b", "--type", "concept")["changed"]
    assert sum(path.startswith("wiki/index/") for path in changed) == 1

    for file in wiki.root.glob("wiki/concepts/Idea 0*.md"):
        file.unlink()
    wiki.json("save", "x", "--to", "Last")
    assert not list(wiki.root.glob("wiki/index/*"))
    assert wiki.read("wiki/index.md").count("\n- [[") == 202
