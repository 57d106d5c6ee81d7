"""A long report opens with its causes, and the commands that it prints deal with them."""

import re
import shlex

import pytest

OPENING = """\
5 causes explain 129 of 129 findings
  40  Links use a page's title, or another spelling, for its file name.
  29  The index has not kept up with the pages.
  11  The index has summaries that the pages lack.
      wiki init
      wiki lint --fix
  29  Pages were written without a summary.
      wiki lint --rule missing-summary
  20  Pages were written and never linked.
      wiki lint --rule orphan --suggest
"""


@pytest.fixture
def neglected(folder):
    for n in range(40):
        link = f"See [[Glaze number {n + 20}]]." if n < 20 else ""
        folder.write(f"wiki/g{n}.md", f"---\ntitle: Glaze number {n}\n---\n{link}\n")
    folder.write("wiki/index.md", "".join(f"- [[g{n}]]: A glaze.\n" for n in range(11)))
    return folder


def test_the_first_command_removes_as_many_findings_as_it_promised(neglected, monkeypatch):
    monkeypatch.chdir(neglected.root)
    opening = neglected("lint").out.partition("\n\n")[0] + "\n"
    assert re.sub(" --vault .*", "", opening) == OPENING
    for command in re.findall(r"(?m)^ +wiki (.*)", opening):
        assert neglected(*shlex.split(command)).code == 0
    assert len(neglected.json("lint")["findings"]) == 129 - 40 - 29 - 11


def test_the_commands_name_a_vault_that_is_elsewhere(neglected, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    lines = neglected("lint", "--vault", neglected.root).out.splitlines()
    init, fix = (shlex.split(line) for line in lines[4:6])
    assert init == ["wiki", "init", str(neglected.root)]
    assert fix == ["wiki", "lint", "--fix", "--vault", str(neglected.root)]


def test_causes_and_totals_leave_out_what_was_accepted(neglected):
    neglected("init", neglected.root)
    neglected("lint", "--update-baseline")
    neglected.write("wiki/g0.md", "---\ntitle: Glaze number 0\n---\n" + "[[Glaze number 20]]\n" * 2)
    out = neglected("lint").out
    assert out.startswith("broken-link  1 error\n")
    assert out.endswith("Checked 40 pages: 1 error, 0 warnings (129 more in the baseline)\n")
    assert "causes explain 130 of 130" in neglected("lint", "--no-baseline").out
