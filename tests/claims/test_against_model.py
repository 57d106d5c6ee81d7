"""Random histories, branches and merges give the same answers as the naive model."""

import os
import random
import shutil
from dataclasses import replace
from itertools import count

import pytest
from claims.naive_model import FUTURE, PAST, TODAY, YEARS, History, Ruled, Said, same

from wikiagent import Wiki, WikiError

KEY = "thing"
SCOPES = ["", "", "", "acme"]


class Branch:
    def __init__(self, root, history, chance, serials):
        self.root, self.history, self.chance, self.serials = root, history, chance, serials
        self.wiki = Wiki.open(root)
        self.order = {}

    def pick(self, claims):
        """Ids are random, so claims are put in the order in which they were made."""
        return (
            self.chance.choice(sorted(claims, key=lambda c: self.order[c.id])) if claims else None
        )

    def everything(self):
        return [claim for scope in set(SCOPES) for claim in self.history.claims(scope)]

    def attempt(self, allowed, action):
        try:
            done = action()
        except WikiError as error:
            assert not allowed, error
            return None
        assert allowed
        return done

    def note(self, said):
        self.order[said.id] = next(self.serials)
        self.history = self.history.plus(said)

    def claim(self):
        chance, history = self.chance, self.history
        scope, value = chance.choice(SCOPES), chance.choice(["A", "B", "b", "C"])
        start = chance.choice([TODAY, TODAY, TODAY, *PAST, *FUTURE])
        until = chance.choice([None, None, *(y for y in [*PAST, *FUTURE] if y > start)][:4])
        said = Said("new", scope, value, start, until)
        named = set()
        if chance.random() < 0.5:
            named = history.alongside(said)
        elif chance.random() < 0.4:
            named = {self.pick(history.claims(scope))} - {None}
        proposed = chance.random() < 0.25
        if proposed:
            named = set()
        said = replace(said, supersedes=frozenset(c.id for c in named))
        beside = history.alongside(said)
        differs = any(not same(value, other.value) for other in beside)
        sound = all(history.counts(c) and not history.retracted(c) for c in named)

        # Each speaker is a new source, so that nothing is a mere repetition.
        speaker = Wiki.open(self.root, actor=f"speaker {next(self.serials)}")
        done = self.attempt(
            sound and not (named and beside),
            lambda: speaker.claim(
                KEY,
                value,
                scope=scope,
                valid_from=None if start == TODAY else str(start),
                valid_until=until and str(until),
                supersedes=sorted(said.supersedes),
                proposed=proposed,
            ),
        )
        if done and proposed:
            against = frozenset(c.id for c in beside if differs)
            basis = history.as_it_stands(scope)
            self.note(replace(said, id=done.id, supersedes=against, proposed_against=basis))
        elif done:
            agreed = "corroborated" if beside else "added"
            assert done.outcome == ("superseded" if named else "conflict" if differs else agreed)
            self.note(replace(said, id=done.id))

    def rule(self):
        history = self.history
        waiting = [c for c in self.everything() if not history.counts(c) and not history.rulings(c)]
        if claim := self.pick(waiting):
            action = self.chance.choice(["accept", "accept", "reject"])
            fresh = claim.proposed_against == history.as_it_stands(claim.scope)
            if self.attempt(
                fresh or action == "reject", lambda: getattr(self.wiki, action)([claim.id])
            ):
                self.history = history.plus(Ruled(action, claim.id, next(self.serials)))

    def retract(self):
        history = self.history
        held = [c for c in self.everything() if history.counts(c) and not history.retracted(c)]
        if claim := self.pick(held):
            action = self.chance.choice(["restore", "unknown"])
            self.wiki.retract(claim.id, restore=action == "restore")
            self.history = history.plus(Ruled(action, claim.id, next(self.serials)))

    def resolve(self):
        """Only among open-ended claims: dated resolutions have tests of their own."""
        history, scope = self.history, self.chance.choice(SCOPES)
        live = history.live(scope, TODAY)
        lasting = [c for c in live if c.start == TODAY and history.is_live(c, YEARS[-1])]
        if history.answer(scope, TODAY)[:2] == ("conflict", scope) and (kept := self.pick(lasting)):
            done = self.wiki.resolve(KEY, keep=kept.id, reason="Because.")
            said = Said(done.id, scope, kept.value)
            self.note(replace(said, supersedes=frozenset(c.id for c in history.alongside(said))))

    def compare(self, years):
        for scope in ("", "acme/prod"):
            for year in years:
                as_of = None if year == TODAY else f"{year}-06"
                answer = self.wiki.current(KEY, scope=scope, as_of=as_of)
                level = answer.scope if answer.claims else None
                observed = answer.state, level, {claim.id for claim in answer.claims}
                assert observed == self.history.answer(scope, year), (scope, year)

    def step(self):
        moves = [self.claim, self.rule, self.retract, self.resolve]
        self.chance.choices(moves, [6, 2, 1, 1.5])[0]()
        self.compare([TODAY])

    def fork(self, root):
        shutil.copytree(self.root, root)
        branch = Branch(root, self.history, self.chance, self.serials)
        branch.order = self.order
        return branch

    def merge(self, other):
        """Where both sides changed a file, which can only be its mirrors, either may stay."""
        theirs_win = self.chance.random() < 0.5
        for folder in ("wiki/claims", "wiki/sources", "raw"):
            for file in (other.root / folder).rglob("*.*"):
                target = self.root / file.relative_to(other.root)
                if file.is_file() and (theirs_win or not target.exists()):
                    target.parent.mkdir(exist_ok=True)
                    shutil.copyfile(file, target)
        self.history = self.history.merged(other.history)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WIKI_TEST_SEEDS", 3))))
def test_histories_with_branches_and_merges(wiki, tmp_path, seed):
    main = Branch(wiki.root, History(), random.Random(seed), count())
    for round in range(3):
        main.step()
        side = main.fork(tmp_path / f"branch {round}")
        for _ in range(3):
            main.step()
            side.step()
        main.merge(side)
        main.compare(YEARS)

    # The pages for people were kept up by increments, and must be what a fresh clone would write.
    main.wiki.claim("last", "word")
    clone = main.fork(tmp_path / "clone")
    for page in ("current.md", "review.md"):
        (clone.root / "wiki" / page).unlink()
    clone.wiki.save("Anything.", to="Scratch")
    for page in ("wiki/current.md", "wiki/review.md"):
        assert (clone.root / page).read_text("utf-8") == wiki.read(page)
    for claim in main.wiki.history(KEY).claims:
        assert f"status: {claim.state}\n" in wiki.read(claim.path)
