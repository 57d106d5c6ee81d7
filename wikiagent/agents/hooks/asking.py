"""Has the client ask before `wiki` reads a path that is hidden, or outside the agent's work.

The permission rules let `wiki` run unasked, and cannot tell one path from another. So a source's
text could otherwise talk an agent into copying any of the user's files into the wiki.
"""

from __future__ import annotations

import json
import os
import re

from wikiagent import hook_state
from wikiagent.agents.hooks import shell
from wikiagent.agents.hooks.call import Call, reply
from wikiagent.agents.hooks.shell import Command, ShellWord, UnclearLine
from wikiagent.errors import WikiError
from wikiagent.paths import matching
from wikiagent.templates import template

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Loading the commands to learn these would triple the hook's time. A test holds them equal.
PATH_OPTIONS = ("--vault", "--file", "--batch", "--text", "--source", "--apply")
PATH_COMMANDS = ("ingest", "apply")
"""Their arguments are paths."""
_TEXT_OPTIONS = ("--title", "--tag", "--scope", "--replaces")

_PROGRAMS = ("wiki", "wiki.exe", "wikiagent")
_SHELLS = ("sh", "bash", "zsh", "eval")
_CHANGE_FOLDER = ("cd", "pushd", "chdir", "set-location", "sl", "push-location")
_PLACE_SETTING = re.compile(r"(?is)(?:\$env:)?(WIKI_VAULT|WIKI_CONFIG_DIR|HOME|CDPATH)(?:=(.*)|$)")
# Programs and keywords that run the words after them.
_WRAPPER = (
    r"timeout|time|nice|nohup|stdbuf|env|command|exec|sudo|xargs|uvx?|pipx|poetry|py(?:thon[\d.]*)?"
    r"|[{!]|if|then|elif|else|while|until|do"
)
_MAY_RUN_WIKI = (
    rf"(?im)(?:^|[;&|(`]|-c\s)\s*(?:\w+=\S*\s+)*"
    rf"(?:(?:[\w/]*/)?(?:{_WRAPPER})\s[^;&|\n]{{0,200}}?)?"
    r"""['"]?(?:[^;&|\n'"]{0,200}[/\\])?wiki(?:agent|\.exe)?['"]?\s+[a-z$'"{-]"""
)
_MAX_BATCH_BYTES = 64 << 20


def run(options: dict[str, str], hook_input: dict[str, Any]) -> str:
    """Return the answer to a shell tool's call: a question, or nothing."""
    tool_input = hook_input.get("tool_input")
    line = tool_input.get("command") if isinstance(tool_input, dict) else None
    if not isinstance(line, str) or "wiki" not in re.sub(r"""\\\n|['"\\]""", "", line).lower():
        return ""
    powershell = hook_input.get("tool_name") == "PowerShell"
    try:
        # In PowerShell a backslash is part of a path, and a comma parts two arguments.
        parsed = shell.commands(line.replace("\\", "/").replace(",", " ") if powershell else line)
        reason = next(_Reach(options, hook_input).objections(parsed), "")
    except (UnclearLine, OSError, ValueError, RecursionError):
        reason = template("agents/hooks/unclear.md") if re.search(_MAY_RUN_WIKI, line) else ""
    if not reason:
        return ""
    return reply("PreToolUse", permissionDecision="ask", permissionDecisionReason=reason.strip())


class _Reach:
    """The folders that an agent works in, and what a command line reads beyond them."""

    def __init__(self, options: dict[str, str], given: dict[str, Any]) -> None:
        cwd = str(given.get("cwd") or os.getcwd())
        self._folders = [cwd]
        """Each folder that the shell may be in, since a `cd` can fail or end with its subshell."""
        self._roots = [os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)]
        try:
            call = Call(options, given)
        except WikiError:
            return
        own = (call.root, call.local_vault, hook_state.drafts_folder(call.state))
        self._roots += [os.path.realpath(folder) for folder in own if folder]

    def objections(self, commands: list[Command]) -> Iterator[str]:
        """Yield a reason to ask for each doubtful path that a `wiki` among the commands reads."""
        for number, command in enumerate(commands):
            names = [os.path.basename(word.text).lower() for word in command.words]
            if names and names[0] in _SHELLS:
                for word in command.words[1:]:
                    yield from self.objections(shell.commands(word.text))
            at = next((n for n, name in enumerate(names[:-1]) if name in _PROGRAMS), None)
            programs = [word.text for word in command.words[:at] if "=" not in word.text]
            if at is None or (
                programs and not re.fullmatch(rf"(?:.*/)?(?:{_WRAPPER})", programs[0])
            ):
                continue
            if "xargs" in names[:at] or command.words[at + 1].computed:
                raise UnclearLine
            yield from self._surroundings(commands[: number + 1])
            yield from self._input(command, commands[:number])
            yield from self._arguments(command, command.words[at + 1 :])

    def _surroundings(self, commands: list[Command]) -> Iterator[str]:
        """Follow the changes of folder and of environment, which choose the vault too."""
        for command in commands:
            texts = [word.text for word in command.words]
            for number, word in enumerate(command.words):
                setting = _PLACE_SETTING.fullmatch(word.text)
                if setting and (setting[2] is not None or word.text.startswith("$")):
                    if setting[1].upper() != "WIKI_VAULT" or not setting[2]:
                        raise UnclearLine
                    yield from self._judge(_with_text(word, setting[2]))
                leads = set(texts[:number]) <= {"{", "builtin", "command", "then", "do", "if"}
                if leads and word.text.lower() in _CHANGE_FOLDER:
                    target = command.words[-1] if texts[number + 1 :] else ShellWord("~")
                    if target.text == "-":
                        raise UnclearLine
                    reached = filter(os.path.isdir, self._paths(target))
                    self._folders = list(dict.fromkeys([*self._folders, *reached]))
        for folder in self._folders:
            # Outside any vault, `wiki` uses the installed one.
            vault = hook_state.named_or_nearest_vault(None, folder)
            if vault and not os.environ.get("WIKI_VAULT"):
                yield from self._judge_path(vault)

    def _input(self, command: Command, earlier: list[Command]) -> Iterator[str]:
        """Judge the files that reach standard input, by a redirection or through a pipe."""
        for feeder in [*(earlier if command.piped else ()), command]:
            for word in feeder.input_files:
                yield from self._judge(word)
            program = "".join(word.text for word in feeder.words[:1])
            reads = feeder is not command and program not in ("echo", "printf", "cd")
            for word in feeder.words[1:] if reads else ():
                for path in filter(os.path.lexists, self._paths(word)):
                    yield from self._judge_path(path)

    def _arguments(self, command: Command, words: list[ShellWord]) -> Iterator[str]:
        texts = [word.text for word in words]
        if command.before_bracket:
            raise UnclearLine
        for number, word in enumerate(words[1:], 1):
            if word.split:
                raise UnclearLine
            option, joined, value = word.text.partition("=")
            if joined and option in PATH_OPTIONS:
                word = _with_text(word, value)
            elif (option := texts[number - 1]) not in PATH_OPTIONS:
                # An option's name may itself be the value of the one before, or follow `--`.
                is_text = option in _TEXT_OPTIONS and not texts[number - 2].startswith("-")
                if texts[0] not in PATH_COMMANDS or (is_text and "--" not in texts):
                    continue
            if word.text != "-":
                yield from self._judge(word)
            if texts[0] == "ingest" and option != "--vault":
                for folder in filter(os.path.isdir, self._paths(word)):
                    yield from self._links_in(folder)
            if (texts[0], option) == ("claim", "--batch"):
                yield from self._batch_sources(command, word)

    def _batch_sources(self, command: Command, batch: ShellWord) -> Iterator[str]:
        """Judge the files that the claims of a batch name as their sources."""
        texts = [command.input_text]
        if batch.text == "-" and command.piped:
            raise UnclearLine
        for word in command.input_files if batch.text == "-" else [batch]:
            # One that is not there yet will be written by this very line.
            if not (files := list(filter(os.path.isfile, self._paths(word)))):
                raise UnclearLine
            for file in files:
                with open(file, "rb") as opened:
                    data = opened.read(_MAX_BATCH_BYTES + 1)
                if len(data) > _MAX_BATCH_BYTES:
                    raise UnclearLine
                texts.append(data.decode(json.detect_encoding(data)))
        lines = (line for text in texts for line in text.split("\n") if line.strip())
        claims = (claim for claim in map(json.loads, lines) if isinstance(claim, dict))
        for source in {str(claim["source"]) for claim in claims if claim.get("source")}:
            yield from self._judge(_with_text(ShellWord(""), source))

    def _judge(self, word: ShellWord) -> Iterator[str]:
        for path in self._paths(word):
            yield from self._judge_path(path)

    def _paths(self, word: ShellWord) -> list[str]:
        """Return each path that the word may stand for."""
        if word.computed or re.match(r"~[-+\d]", word.text):
            raise UnclearLine
        found = []
        for folder in self._folders:
            name = os.path.expanduser(word.text)
            found.append(os.path.join(folder, name))
            # `wiki` matches a pattern itself where the shell has not.
            if any(sign in name for sign in "*?["):
                from glob import glob

                either = {*glob(name, root_dir=folder), *matching(name, folder)}
                found += [os.path.join(folder, each) for each in sorted(either)]
        return found

    def _judge_path(self, path: str) -> Iterator[str]:
        """Yield a reason to ask about the path, if there is one."""
        real = os.path.realpath(path)
        inner = [hook_state.within(os.path.join(real, "x"), root) for root in self._roots]
        named = os.path.basename(os.path.normpath(path))
        if not any(inner):
            yield template("agents/hooks/outside.md", path=real)
        elif all("/." in f"/{each}" for each in inner if each) or (
            named.startswith(".") and real not in self._roots
        ):
            yield template("agents/hooks/hidden.md", path=real)

    def _links_in(self, folder: str) -> Iterator[str]:
        """Judge the files behind the symbolic links that an ingest of the folder would read."""
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
            for file in (os.path.join(parent, name) for name in names if name[0] != "."):
                if os.path.islink(file) and os.path.isfile(file):
                    yield from self._judge_path(file)


def _with_text(word: ShellWord, text: str) -> ShellWord:
    part = ShellWord("")
    part.text, part.computed = text, word.computed
    return part
