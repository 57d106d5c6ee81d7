"""Three people work and sync at random. WIKI_TEST_SYNC_ROUNDS=100 is the long form."""

import os
import random

ROUNDS = int(os.environ.get("WIKI_TEST_SYNC_ROUNDS", "6"))
SEED = int(os.environ.get("WIKI_TEST_SYNC_SEED", "1"))
TOPICS = ["Backups", "Postgres", "Резервные копии", "Deploys", "Pager"]


class Team:
    """Does one thing at a time in some clone, and notes what must be there in the end."""

    def __init__(self, inbox):
        self.random = random.Random(SEED)
        self.inbox = inbox
        self.count = 0
        self.lines, self.tags, self.documents, self.claims, self.ops = [], [], set(), [], []

    def work(self, wiki, actor):
        self.count += 1
        self.wiki, self.actor = wiki, actor
        self.random.choice([self.save, self.save, self.ingest, self.claim, self.edit])()

    def run(self, *arguments):
        result = self.wiki.json(*arguments, "--actor", self.actor)
        self.ops += filter(None, [result["op"]])
        return result

    def save(self):
        line, tag = f"Note {self.count} is by {self.actor}.", f"t{self.count}"
        section = self.random.choice([[], ["--section", "Notes"], ["--section", "Open"]])
        saved = self.run("save", line, "--to", self.random.choice(TOPICS), "--tag", tag, *section)
        self.lines.append((saved["path"], line))
        self.tags.append((saved["path"], tag))

    def ingest(self):
        """Often a recent one that another clone has too, and some share a title."""
        number = self.count // 8 + self.random.randrange(2)
        topic = TOPICS[number % len(TOPICS)]
        text = f"# Report {number // 2}\n\n{topic} had exactly {number} outages in that quarter.\n"
        file = self.inbox / f"{self.count}" / f"{self.random.choice('ab')}{number}.md"
        file.parent.mkdir()
        file.write_bytes(text.encode())
        title = self.random.choice([[], [], ["--title", f"Copy {self.count}"]])
        self.run("ingest", file, *title)
        self.documents.add(text.encode())

    def claim(self):
        key = f"app/{self.random.choice('abc')}"
        live = self.wiki("current", key, "--json").json["claims"]
        replaced = [word for claim in live for word in ("--supersedes", claim["id"])]
        self.claims.append((key, self.run("claim", key, f"v{self.count}", *replaced)["id"]))

    def edit(self):
        """By hand: a line is added below the title, or on a page of one's own."""
        line = f"Typed {self.count} by {self.actor}."
        path = f"wiki/topics/{self.random.choice(TOPICS)}.md"
        if (self.wiki.root / path).exists():
            head, title, rest = self.wiki.read(path).partition(f"# {path[12:-3]}\n")
            self.wiki.write(path, f"{head}{title}\n{line}\n{rest}")
        else:
            path = f"wiki/meta/Page {self.count}.md"
            self.wiki.write(path, f"---\ntype: meta\nsummary: Typed\n---\n{line}\n")
        self.lines.append((path, line))


def test_three_clones_end_identical_with_nothing_lost(clones, git, tmp_path):
    wikis, team = clones(3), Team(tmp_path)
    for _ in range(ROUNDS):
        for number in team.random.sample(range(3), 3):
            for _ in range(team.random.randint(1, 2)):
                team.work(wikis[number], f"person{number}")
        for wiki in team.random.sample(wikis, team.random.randint(1, 3)):
            wiki.json("sync")
    for wiki in wikis * 2:
        wiki.json("sync")

    first = wikis[0]
    files = first.files()
    assert [wiki.files() == files for wiki in wikis] == [True] * 3
    assert len({git(wiki.root, "rev-parse", "HEAD") for wiki in wikis}) == 1
    assert [git(wiki.root, "status", "--porcelain") for wiki in wikis] == [""] * 3
    merges = int(git(first.root, "rev-list", "--merges", "--count", "HEAD"))
    assert merges >= ROUNDS

    for path, line in team.lines:
        assert first.read(path).split("\n").count(line) == 1, (path, line)
    tags = {path: first.api.show(path).properties["tags"] for path in dict(team.tags)}
    assert [tags[path].count(tag) for path, tag in team.tags] == [1] * len(team.tags)
    raw = [data for path, data in files.items() if path.startswith("raw/") and ".text" not in path]
    assert sorted(data for data in raw if data in team.documents) == sorted(team.documents)
    assert first.json("status")["pages"]["source"] == len(team.documents) + len(team.claims)
    recorded = {(k, c["id"]) for k in dict(team.claims) for c in first.json("history", k)["claims"]}
    assert recorded == set(team.claims)
    logged = [entry["op"] for entry in first.json("log", "--limit", "0")["entries"]]
    assert [logged.count(op) for op in team.ops] == [1] * len(team.ops)
    findings = first("lint", "--json").json["findings"]
    assert [f for f in findings if f["severity"] == "error" or f["rule"] == "index-drift"] == []
    print(f"{team.count} pieces of work, {merges} merges, {len(files)} files")
