"""Skips a test at the point where it needs git or a symbolic link, on a system that has none."""

import os
import shutil
from collections import Counter

import pytest

from wikiagent.errors import WikiError

HAS_GIT = bool(shutil.which("git"))


@pytest.fixture(scope="session")
def has_symbolic_links(tmp_path_factory):
    link = tmp_path_factory.mktemp("link") / "link"
    try:
        link.symlink_to(link.parent)
    except OSError:
        return False
    return link.is_symlink()  # Wine makes none, and raises nothing.


@pytest.fixture(autouse=True)
def skip_at_a_symbolic_link(has_symbolic_links, monkeypatch):
    def skip(target, link, *_, **__):
        # pytest itself links to each newest temporary folder, and does without.
        if not str(link).endswith("current"):
            pytest.skip("needs symbolic links")

    if not has_symbolic_links:
        monkeypatch.setattr(os, "symlink", skip)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except (FileNotFoundError, AssertionError, WikiError) as error:
        if not HAS_GIT and is_for_want_of_git(error):
            pytest.skip("needs git")
        raise


pytest_runtest_setup = pytest_runtest_call


def is_for_want_of_git(error):
    """Tell whether a test could not start git, or `wiki` has said that it could not."""
    if not isinstance(error, FileNotFoundError):
        return "git is not installed" in str(error)
    frames = (
        entry.frame.f_locals for entry in pytest.ExceptionInfo.from_exception(error).traceback
    )
    return any(each["popenargs"][0][0] == "git" for each in frames if "popenargs" in each)


def pytest_terminal_summary(terminalreporter):
    """Count the skipped tests by reason, unless each is listed anyway."""
    reasons = Counter(each.longrepr[2] for each in terminalreporter.stats.get("skipped", ()))
    if reasons and not terminalreporter.hasopt("s"):
        terminalreporter.section("skipped, by reason")
        for reason, count in reasons.most_common():
            terminalreporter.line(f"{count:5}  {reason.removeprefix('Skipped: ')}")


def pytest_make_parametrize_id(val):
    """Shorten a long id. pytest puts it in a variable, and Windows limits the length of those."""
    if isinstance(val, str | bytes) and len(val) > 2000:
        return f"{val[:30]!a}...{len(val)}"
    return None
