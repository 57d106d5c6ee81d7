"""Random changes to a vault: by hand, as an editor or a sync service makes them, and by command."""

import json
import os

NAMES = ["kiln", "Kiln", "glaze", "clay body", "slip", "Żar", "wheel"]
FOLDERS = ["wiki", "wiki/concepts", "wiki/entities", "wiki/entities/old", "raw"]
WORDS = ["firing", "cone", "oxide", "reduction", "bisque", "stoneware", "porcelain", "ash"]
VALUES = {
    "billing/database": ["SQLite", "PostgreSQL", "MariaDB"],
    "search/database": ["SQLite", "Redis"],
    "payments/provider": ["Stripe", "Adyen"],
    "backup/time": ["02:00", "04:00"],
}
SENTENCES = [
    "The {subject} {what} is {value}.",
    "We replaced {other} with {value} as the {subject} {what}.",
    "Should the {subject} {what} be {value}? See RFC 41.",
    "RFC 41 is accepted, so the {subject} {what} is now {value}.",
]
MATRIX = '\n[access.ola]\nwrite = ["**"]\n[access.bot]\nread = ["**", "!wiki/entities/**"]\n'


def page(rng):
    links = [f"[[{rng.choice(['', 'entities/', '../'])}{rng.choice(NAMES)}]]" for _ in range(3)]
    head = rng.choice(["", f"---\nsummary: {rng.choice(WORDS)}\n---\n", "---\na: b: c\n---\n"])
    words = " ".join(rng.choices(WORDS, k=rng.randint(3, 20)))
    anchor = f"[[{rng.choice(NAMES)}#{rng.choice(WORDS[:2])}]]"
    return f"{head}# {rng.choice(WORDS[:2])}\n\n{words}. {' '.join(links)} {anchor}\n"


class Editor:
    """Makes one change at a time. A command may be refused, as after some edits by hand.

    It prints what it does, which pytest shows when a test fails.
    """

    def __init__(self, wiki, rng, inbox):
        self.wiki, self.rng, self.inbox = wiki, rng, inbox
        self.said = []
        self.lost = []

    def change(self):
        """Make a change, and return whether it was a command that wrote."""
        by_hand = [self.write, self.edit, self.rename, self.delete] * 2 + [self.restore]
        by_hand += [self.edit_property, self.edit_property, self.edit_settings]
        commands = [self.ingest, self.claim] * 3 + [self.judge, self.decide, self.tidy] * 2
        action = self.rng.choice(by_hand + commands)
        print(action.__name__)
        return bool(action())

    def run(self, *arguments, stdin=""):
        result = self.wiki(*arguments, "--json", stdin=stdin)
        print(" ", *arguments, "->", result.code)
        assert result.json.get("error", {}).get("code") != "internal", result
        return result.json.get("changed")

    def sentence(self):
        key = self.rng.choice(list(VALUES))
        (subject, what), (value, other) = key.split("/"), self.rng.sample(VALUES[key], 2)
        form = self.rng.choice(SENTENCES)
        return key, value, form.format(subject=subject, what=what, value=value, other=other)

    def day(self):
        return f"202{self.rng.randint(0, 5)}-0{self.rng.randint(1, 9)}-15"

    def some(self, *options):
        """Each of these options, one time in four."""
        return [word for option in options if self.rng.random() < 0.25 for word in option]

    def file(self, pattern="wiki/**/*.md"):
        files = sorted(set(self.wiki.root.glob(pattern)) - {self.wiki.root / "wiki/log.md"})
        file = self.rng.choice(files or [self.wiki.write("wiki/kiln.md", page(self.rng))])
        print(" ", file.name)
        return file

    def new_path(self):
        return f"{self.rng.choice(FOLDERS)}/{self.rng.choice(NAMES)}.md"

    def write(self):
        dated = f"\n## {self.day()}\n\n{self.sentence()[2]}\n"
        self.wiki.write(self.new_path(), page(self.rng) + dated)

    def edit(self):
        file, values = self.file(), self.rng.choice(list(VALUES.values()))
        old, new = (value.encode() for value in self.rng.sample(values, 2))
        file.write_bytes(file.read_bytes().replace(old, new) + page(self.rng).encode()[-40:])

    def edit_property(self):
        lines = [f"date: {self.day()}", "private: true", "status: superseded", "scope: other"]
        line = self.rng.choice([*lines, "aliases: [Billing]", 'supersedes: "[[Minutes 0]]"'])
        file = self.file("wiki/[set]*/*.md")
        file.write_bytes(file.read_bytes().replace(b"\n---\n", f"\n{line}\n---\n".encode(), 1))

    def edit_settings(self):
        text = self.wiki.read("wiki.toml")
        aliases = '\n[claims.aliases]\n"search/database" = "billing/database"\n'
        part = self.rng.choice([MATRIX, aliases])
        self.wiki.write("wiki.toml", text.replace(part, "") if part in text else text + part)

    def rename(self):
        file, target = self.file(), self.wiki.root / self.new_path()
        target.parent.mkdir(exist_ok=True)
        os.replace(file, target)

    def delete(self):
        file = self.file(self.rng.choice(["wiki/**/*.md", "wiki/**/*.md", "raw/**/*.*[dt]"]))
        if file.is_file():
            self.lost.append((file, file.read_bytes()))
            file.unlink()

    def restore(self):
        while self.lost:
            self.wiki.write(*self.lost.pop())

    def ingest(self):
        title, said = f"Minutes {self.rng.randrange(6)}", [self.sentence() for _ in range(3)]
        file = self.inbox / f"{title}.md"
        file.write_text("\n\n".join([f"# {title}", *(sentence for *_, sentence in said)]))
        self.said += [(title, *each) for each in said]
        return self.run("ingest", file, "--date", self.day(), *self.some(["--private"]))

    def claim(self):
        title, key, value, quote = self.rng.choice(self.said)
        options = self.some(
            ["--proposed"],
            ["--was", self.rng.choice(VALUES[key])],
            ["--scope", "."],
            ["--reason", "Stripe retries for us"],
            self.rng.choice([["--from", self.day()], ["--from", "2090"], ["--until", "2090"]]),
        )
        evidence = self.rng.choice([[], ["--source", title, "--quote", quote]])
        return self.run("claim", key, value, *evidence, *options)

    def judge(self):
        items = self.wiki.json("reconcile")["items"]
        pairs = [(item["id"], other["id"]) for item in items for other in item["others"]]
        item, other = self.rng.choice(pairs or [("none", "none")])
        values = {"key": "billing/database", "value": "MariaDB", "other_value": "SQLite"}
        verdict = self.rng.choice(
            [{"verdict": "both-hold"}, {"verdict": "replaces", "holds": item} | values]
        )
        given = json.dumps({"verdicts": [{"item": item, "other": other} | verdict]})
        return self.run("reconcile", "--apply", "-", stdin=given)

    def decide(self):
        claim = self.file("wiki/claims/*.md").stem[-8:]
        a, b = (f"Minutes {number}" for number in self.rng.sample(range(4), 2))
        commands = [["accept", "--all"], ["reject", "--all"], ["retract", claim, "--restore"]]
        return self.run(*self.rng.choice([*commands, ["supersede", a, b], ["contradict", a, b]]))

    def tidy(self):
        path = self.file().relative_to(self.wiki.root).as_posix()
        commands = [
            ["save", self.sentence()[2], "--to", "Billing", "--section", "Status", "--replace"],
            ["query", "Which billing database do we use?", "--save"],
            ["gather", "SQLite"],
            ["mv", path, self.rng.choice(NAMES)],
            ["remove", path],
            ["lint", "--fix"],
            ["undo"],
        ]
        return self.run(*self.rng.choice(commands))
