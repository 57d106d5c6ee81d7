"""What a view hides stays inside the catalog, and no ordinary look-up names a hidden page."""

import ast
import inspect
from pathlib import Path

import wikiagent
from wikiagent.catalog import reading
from wikiagent.catalog.view import View
from wikiagent.vault import Vault

PACKAGE = Path(wikiagent.__file__).parent
LISTS_HIDDEN_PATHS = {
    "operations/lint/inspection.py",  # only to learn whether a folder is in use
    "operations/log.py",  # keeps their names out of the log
    "sources/inputs.py",  # takes their traces out of a page that is ingested
    "write/restrictions.py",  # gives the log their hashes
    "write/hook_cache.py",  # lets the guard refuse them
    "write/index.py",  # drops their rows
}


def attributes_outside_catalog():
    """Each attribute that is read from anything but `self`, with its file."""
    for file in PACKAGE.rglob("*.py"):
        path = file.relative_to(PACKAGE).as_posix()
        if not path.startswith("catalog/"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "self":
                    yield path, node.attr


def test_only_the_catalog_reaches_into_a_view():
    used = set(attributes_outside_catalog())
    assert not {use for use in used if use[1] in ("_hidden", "_db", "_overlay")}
    assert {path for path, name in used if name == "paths_to_withhold"} <= LISTS_HIDDEN_PATHS


def test_no_look_up_of_a_restricted_view_names_a_hidden_page(wiki):
    secret, open_page = "wiki/hr/Walrus.md", "wiki/Open.md"
    wiki.write(secret, "---\ntags: [walrus]\n---\n# Walrus\n[[Open]]\n")
    wiki.write(open_page, '---\nrelated: "[[Walrus]]"\n---\n# On [[Walrus]]\nSee [[Walrus]].\n')
    wiki.write("wiki.toml", wiki.read("wiki.toml") + '\n[access.ola]\nread = ["**", "!hr/**"]\n')
    both = [secret, open_page]

    def look_ups(view):
        of_a_file = ("page", "meta", "outline", "text", "bytes", "links_from", "links_to")
        return {name: [getattr(view, name)(path) for path in both] for name in of_a_file} | {
            "files": view.files(),
            "pages": view.pages(),
            "shas": view.shas(both),
            "texts": list(view.texts(both)),
            "derive": view.derive("upper", str.upper, both),
            "having": view.having("tags", "walrus"),
            "values": view.values("tags"),
            "distinct": view.distinct("tags"),
            "named": view.named("Walrus"),
            "candidates": view.candidates("walrus"),
            "resolve": view.resolve("Walrus"),
            "follow": view.follow("[[Walrus]]", open_page),
            "links": view.links(),
            "visible": view.visible(both),
            "select": view.select("SELECT path FROM files"),
        }

    def naming_it(view):
        return {name for name, found in look_ups(view).items() if "walrus" in str(found).lower()}

    with reading(Vault(wiki.root, "ola")) as view:
        tried = set(look_ups(view))
        assert naming_it(view.whole) == tried
        assert naming_it(view) == set()
    # A new look-up must be tried above, or be put here with the others that need no trial.
    untried = {name for name, _ in inspect.getmembers(View, inspect.isfunction) if name[0] != "_"}
    assert untried - tried == {
        *("exists", "hides", "hides_any", "counts", "property_line", "sha", "memo"),
        "may_have_records",  # this only says whether claims must be judged at all
        *("unlinked", "unlinked_raw"),  # these filter as `files` does
        *("changed_since", "shared_keys", "paths_to_withhold"),  # these name hidden files
    }
