"""A warm lint builds on what earlier runs cached, and must report what a first one would."""

import random
from collections import Counter

SUBJECTS = ["nightly kiln backup", "weekly glaze audit", "studio licence renewal"]
PATHS = [f"wiki/{folder}/p{n}.md" for folder in ("topics", "hr") for n in range(7)]
ACCESS = '[access.owner]\nread = ["*"]\nwrite = ["*"]\n[access.ben]\nread = ["wiki/topics/**"]\n'


def page(rng):
    """Nine values are enough to make a sentence a template, and few enough to unmake it."""
    said = [f"The {s} takes {rng.randint(2, 10)} minutes." for s in SUBJECTS if rng.random() < 0.7]
    said += [f"See [[{rng.choice(['p', 'Title '])}{rng.randint(0, 9)}]]." for _ in range(2)]
    said += ["<<<<<<< HEAD"] * (rng.random() < 0.1)
    return f"---\ntitle: Title {rng.randint(0, 9)}\n---\n" + "\n\n".join(said) + "\n"


def test_after_random_edits_a_warm_report_equals_a_first_one(wiki, monkeypatch, tmp_path):
    rng, rules = random.Random(0), Counter()
    wiki.write("wiki.toml", wiki.read("wiki.toml") + ACCESS)
    for path in PATHS:
        wiki.write(path, page(rng))
    for step in range(14):
        for path in rng.sample(PATHS, rng.randint(1, 3)):
            if rng.random() < 0.7:
                wiki.write(path, page(rng))
            else:
                (wiki.root / path).unlink(missing_ok=True)
        # A draft that never lands, and a command that is not lint, move the cache on too.
        wiki(*rng.choice([("lint", "--fix", "--dry-run"), ("status",)]), "--actor", "owner")
        actor = ("--actor", rng.choice(["owner", "ben"]))
        text, report = wiki("lint", *actor).out, wiki("lint", "--json", *actor).json
        with monkeypatch.context() as patch:
            patch.setenv("WIKI_CACHE_DIR", str(tmp_path / f"cache {step}"))
            assert report == wiki("lint", "--json", *actor).json
            assert text == wiki("lint", *actor).out
        counts = Counter(finding["rule"] for finding in report["findings"])
        assert all(f"{rule}  {count} " in text for rule, count in counts.items())
        rules += counts
    assert {"possible-contradiction", "merge-markers", "broken-link", "orphan"} <= rules.keys()


def test_a_template_that_loses_a_value_is_compared_again(folder):
    for minutes in range(2, 9):
        folder.write(f"p{minutes}.md", f"The nightly kiln backup takes {minutes} minutes.\n")
    assert folder.json("lint", "--rule", "possible-contradiction")["findings"] == []
    (folder.root / "p8.md").unlink()
    assert len(folder.json("lint", "--rule", "possible-contradiction")["findings"]) == 15
