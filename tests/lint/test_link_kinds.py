"""Reference definitions, files in dot folders, and letters that have no accent to strip."""

HEAD = "---\nsummary: s\n---\n"


def broken(wiki):
    findings = wiki("lint", "--rule", "broken-link", "--json").json["findings"]
    return [(finding["line"], finding["message"].split("'")[1]) for finding in findings]


def test_mv_and_remove_follow_a_reference_definition(wiki):
    wiki.write("wiki/Old.md", HEAD + "# Top\n\nSee [Hub].\n\n[hub]: <Hub.md>\n")
    code = "\n```\n[1]: Old.md\n```\n"
    wiki.write("wiki/Hub.md", HEAD + 'See [it][1].\r\n\r\n[1]: Old.md#Top "Title"\r\n' + code)
    assert wiki.json("mv", "Old", "sub/New one")["links"] == 2
    assert wiki.read("wiki/Hub.md").endswith('[1]: sub/New%20one.md#Top "Title"\r\n' + code)
    assert wiki.read("wiki/sub/New one.md").endswith("[hub]: <../Hub.md>\n")
    wiki.json("remove", "New one", "--yes")
    assert wiki.read("wiki/Hub.md") == HEAD + "See [it][1].\r\n\r\n" + code


def test_lint_checks_and_mends_the_definitions_that_are_used(wiki):
    wiki.write("wiki/Big Plan.md", HEAD)
    uses = "See [a], [b][] and [c][web].[^1]\n\n"
    definitions = "[a]: Gone.md\n[b]: big-plan.md\n[web]: https://a.test\n[Ola]: hello\n\n[^1]: x\n"
    wiki.write("wiki/Hub.md", HEAD + uses + definitions)
    assert broken(wiki) == [(6, "Gone.md"), (7, "big-plan.md")]
    wiki("lint", "--fix")
    assert "[b]: Big%20Plan.md\n" in wiki.read("wiki/Hub.md")


def test_a_file_in_a_dot_folder_is_not_missing(wiki, tmp_path):
    wiki.write(".raw/a.txt", "text")
    (tmp_path / ".outside").write_text("")
    links = "[A](../.raw/a.txt) [[.raw/a.txt]]\n[B](../.raw/b.txt)\n[C](../../.outside)\n"
    wiki.write("wiki/Note.md", HEAD + links)
    assert broken(wiki) == [(5, "../.raw/b.txt"), (6, "../../.outside")]


def test_fix_reads_letters_as_an_english_keyboard_types_them(wiki):
    for name in ("ışık-ölçer", "Łódź", "İzmir", "Søren", "мой"):
        wiki.write(f"wiki/{name}.md", HEAD)
    wiki.write("wiki/Note.md", HEAD + "[[isik-olcer]] [[lodz]] [[Izmir]] [[Soren]] [[мои]]\n")
    wiki("lint", "--fix")
    assert broken(wiki) == [(4, "мои")]
