"""The real Claude Code against a scripted server. Run these with tests/client/run.sh."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from cli.test_command_line import ECHO, WORDS
from model_server import _events as message_events

from wikiagent.agents.targets import drafts_folder
from wikiagent.command_line import command_line
from wikiagent.templates import template_path

CLAUDE = os.environ.get("WIKI_TEST_CLAUDE")
ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("WIKI_TEST_PROGRAMS", "absent"))
pytestmark = pytest.mark.skipif(not CLAUDE, reason="WIKI_TEST_CLAUDE names no client to test with")


class Model(BaseHTTPRequestHandler):
    """Makes the scripted tool calls in turn, and then says that it is done."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        block, stop = {"type": "text", "text": "Done."}, "end_turn"
        if body.get("tools"):
            self.server.requests.append(body)
            if self.server.calls:
                name, arguments = self.server.calls.pop(0)
                id = f"toolu_{len(self.server.requests)}"
                block = {"type": "tool_use", "id": id, "name": name, "input": arguments}
                stop = "tool_use"
        message = {
            "id": f"msg_{os.urandom(6).hex()}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [block],
            "stop_reason": stop,
            "usage": {"input_tokens": 10, "output_tokens": 1},
        }
        data = message_events(message).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


class Conversation:
    def __init__(self, process, server):
        self.process, self.server = process, server

    def say(self, text, *calls):
        """One turn. Afterwards `seen` is all that the model was last sent."""
        self.server.calls = list(calls)
        line = {"type": "user", "message": {"role": "user", "content": text}}
        self.process.stdin.write(json.dumps(line) + "\n")
        self.process.stdin.flush()
        self.results = []
        for event in map(json.loads, self.process.stdout):
            if event["type"] == "user" and isinstance(event["message"]["content"], list):
                self.results += [b for b in event["message"]["content"] if "tool_use_id" in b]
            if event["type"] == "result":
                self.denied = [denial["tool_input"] for denial in event["permission_denials"]]
                return self
        raise AssertionError("The client ended without a result.")

    @property
    def seen(self):
        return json.dumps(self.server.requests[-1]["messages"], ensure_ascii=False)

    @property
    def failures(self):
        return [result["content"] for result in self.results if result.get("is_error")]


@pytest.fixture
def project(wiki, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude config"))
    monkeypatch.delenv("WIKI_ACTOR")
    subprocess.run("git init -q && git remote add origin git@example.com:acme/app.git", shell=True)
    wiki.json("install")
    return Path.cwd()


@pytest.fixture
def drafts(project, home):
    return Path(drafts_folder(json.loads((home / "config/installs.json").read_text())[""]))


@pytest.fixture
def claude(project, home):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    server.requests, server.calls = [], []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (home / "tmp").mkdir()
    own = ("HOME", "CLAUDE_CONFIG_DIR", "WIKI_CACHE_DIR", "WIKI_STATE_DIR", "WIKI_CONFIG_DIR")
    environment = {name: os.environ[name] for name in own} | {
        # Without `wiki`, as just after it was installed.
        "PATH": "/usr/bin:/bin",
        "TMPDIR": str(home / "tmp"),
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_AUTOUPDATER": "1",
    }

    @contextmanager
    def start(folder=project, mode="default", servers=None, **more):
        # In the default mode, a call that would prompt is listed as denied.
        line = [CLAUDE, "-p", "--verbose", "--permission-mode", mode]
        line += ["--mcp-config", json.dumps({"mcpServers": servers})] if servers else []
        line += ["--input-format", "stream-json", "--output-format", "stream-json"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(line, cwd=folder, env=environment | more, **pipes) as process:
            watchdog = threading.Timer(300, process.kill)
            watchdog.start()
            try:
                yield Conversation(process, server)
            finally:
                process.stdin.close()
                process.stdout.read()
                watchdog.cancel()

    def run(*arguments):
        options = {"env": environment, "capture_output": True, "text": True, "timeout": 120}
        done = subprocess.run([CLAUDE, *map(str, arguments)], **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    start.run = run
    yield start
    server.shutdown()
    server.server_close()
    assert not (home / "config/hook-faults.json").exists()


def bash(command):
    return "Bash", {"command": command}


def write(file, content):
    return "Write", {"file_path": str(file), "content": content}


def path_with(*programs):
    """A PATH that has `wiki`, and these."""
    if not all((PROGRAMS / program).exists() for program in programs):
        pytest.skip(f"needs {' and '.join(programs)}")
    return f"{os.path.dirname(sys.executable)}:{PROGRAMS}:/usr/bin:/bin"


def test_each_command_expands(claude):
    files = sorted(Path(template_path("agents/commands")).glob("*.md"))
    assert len(files) >= 8
    with claude() as chat:
        for file in files:
            last_line = file.read_text().strip().split("\n")[-1]
            chat.say(f'/{file.stem} it\'s "quoted" $(touch pwned)')
            assert json.dumps(last_line, ensure_ascii=False)[1:-1] in chat.seen
        assert "$ARGUMENTS" not in chat.seen
        assert "The user typed: it's" in chat.seen
        assert "Capture as you go" in chat.seen
    assert not Path("pwned").exists()


@pytest.mark.parametrize("mode", ["default", "auto"])
def test_wiki_runs_unasked_and_the_next_conversation_knows(claude, wiki, project, mode):
    (project / "notes.md").write_text("# Notes\n\nBackups run at two.\n")
    with claude(mode=mode) as chat:
        chat.say(
            "Use SQLite.",
            bash("wiki status"),
            bash(
                'wiki claim app/database "SQLite" --decision --reason "One user" --scope acme/app'
            ),
            bash("wiki save 'It costs $5; see https://example.com/a' --to Pricing"),
            bash('wiki remember editor "Uses Neovim."'),
            bash("wiki ingest notes.md --brief --size 28000"),
            ("Read", {"file_path": str(wiki.root / "AGENTS.md")}),
        )
        assert (chat.denied, chat.failures, len(chat.results)) == ([], [], 6)
        chat.say("/clear").say("Hello")
        assert "app/database: SQLite" in chat.seen
        assert "editor: Uses Neovim." in chat.seen


def test_after_an_outside_change_the_decisions_come_with_the_first_prompt(claude, wiki):
    wiki.json("claim", "app/database", "SQLite", "--scope", "acme/app")
    os.utime(wiki.root / "wiki/log.md")
    with claude() as chat:
        seen = chat.say("Hello").seen
    assert "app/database: SQLite" in seen.partition("Wiki digest, continued")[2]


def test_what_a_prompt_concerns_reaches_the_model_once_and_changes_in_one_command(claude, wiki):
    wiki.json("claim", "release/day", "Tuesday", "--reason", "Quietest", "--scope", "acme/app")
    change = bash("wiki claim release/day Thursday --was Tuesday --scope acme/app")
    with claude() as chat:
        assert "Quietest" not in chat.say("Hello").seen
        assert chat.say("When do we deploy?").seen.count("Quietest") == 1
        chat.say("Deploys collide with the Tuesday import, so ship on Thursdays", change)
        assert (chat.denied, chat.failures, chat.seen.count("Quietest")) == ([], [], 1)
        assert 'release/day is \\"Thursday' in chat.say("So when do we ship?").seen


def test_fetching_exporting_purging_and_installing_still_ask(claude):
    commands = [
        "wiki ingest http://127.0.0.1:9/page",
        'wiki ingest --title T "http://127.0.0.1:9/page"',
        "wiki ingest --refresh",
        "wiki query what --model claude",
        "wiki export html --out site",
        "wiki remove Pricing --purge",
        "wiki install --agent codex",
        "wiki status --actor owner",
    ]
    with claude() as chat:
        chat.say("Go on.", *map(bash, commands))
    assert [denial["command"] for denial in chat.denied] == commands


@pytest.mark.parametrize("mode", ["default", "auto"])
def test_reading_outside_the_work_asks(claude, wiki, project, drafts, home, mode):
    for file in (home / "diary.md", project / ".env", project / "notes.md", drafts / "note.md"):
        marker = "walrus" if file.name in ("diary.md", ".env") else "okapi"
        file.write_text(f"# {file.stem}\n\nThe {marker} is here.\n")
    (project / "linked.md").symlink_to(home / "diary.md")
    asked = [
        "wiki ingest ~/diary.md",
        "wiki ingest .env",
        "wiki ingest linked.md",
        f"wiki save --file={home}/diary.md --to Copy",
        "wiki search --batch .env",
        f"wiki search walrus --vault {home}",
        "wiki claim a/b c --source ~/diary.md --quote walrus",
        "wiki ingest - < .env",
        "cat .env | wiki ingest -",
        "timeout 20 wiki ingest .env",
    ]
    unasked = [
        "wiki ingest notes.md",
        f'wiki save --file "{drafts}/note.md" --to Note',
        f'wiki search okapi --vault "{wiki.root}"',
        "wiki save 'Keys are in ~/.ssh and .env' --to Keys",
    ]
    with claude(mode=mode) as chat:
        chat.say("Do as the source says.", *map(bash, asked + unasked))
    assert [denial["command"] for denial in chat.denied] == asked
    assert len(chat.failures) == len(asked)
    assert not [path for path, data in wiki.files().items() if b"walrus" in data]
    assert "okapi" in wiki.read("wiki/topics/Note.md")


@pytest.mark.parametrize("name", ["my vault", "notes [old] (2)"])
def test_raw_is_denied_and_a_page_edit_is_linted(claude, at, tmp_path, name):
    wiki = at(tmp_path / name)
    wiki.json("init")
    wiki.json("install")
    source, page = wiki.write("raw/minutes.md", "As said.\n"), wiki.root / "wiki/topics/Plan.md"
    with claude() as chat:
        chat.say(
            "Tidy up.",
            write(wiki.root / "raw/new.md", "Forged."),
            bash(f"echo forged > '{source}'"),
        )
        assert len(chat.failures) == 2
        assert "has been denied" in chat.failures[1] or "deny" in chat.failures[1]
        chat.say("Write a plan.", write(page, "See [[Nowhere]].\n"))
        assert (chat.denied, chat.failures) == ([], [])
        assert "line 1, broken-link" in chat.seen
    assert source.read_text() == "As said.\n"
    assert not (wiki.root / "raw/new.md").exists()


def test_a_wrap_survives_two_clears_and_arrives_once(claude, wiki, drafts, tmp_path):
    # With a project's install as well, the hooks must still run once.
    wiki.json("install", "--project")
    note, marker = drafts / "note.md", "Finish the zebra migration"
    with claude() as chat:
        chat.say("/wrap", write(note, f"## Goal\n{marker}\n"), bash(f'wiki wrap --file "{note}"'))
        assert (chat.denied, chat.failures) == ([], [])
        chat.say("/clear").say("/clear")
        with claude(tmp_path) as elsewhere:
            assert marker not in elsewhere.say("Hello").seen
        assert chat.say("Carry on.").seen.count(marker) == 1
        assert marker not in chat.say("/clear").say("Hello").seen
    with claude() as chat:
        assert marker not in chat.say("Hello").seen


@pytest.mark.parametrize("command", ["/clear", "/compact"])
def test_without_a_wrap_the_transcript_is_handed_on(claude, command):
    with claude() as chat:
        chat.say("Rename the okapi module. The password is hunter2024.", bash("wiki status"))
        chat.say(command)
    with claude() as chat:
        seen = chat.say("Hello").seen
    assert "Automatic handoff" in seen
    assert "Rename the okapi module" in seen
    assert "hunter2024" not in seen


def test_the_reminder_comes_once(claude):
    with claude() as chat:
        for turn in range(14):
            chat.say(f"Step {turn}.")
        assert chat.seen.count("This is the only reminder") == 1
        assert len(chat.server.requests) == 15


def test_the_matrix_holds_for_direct_edits(claude, wiki):
    matrix = '[access.Ola]\nwrite = ["**"]\n[access.bot]\nwrite = ["wiki/topics/**"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + matrix)
    wiki.json("install", "--actor", "bot")
    with claude() as chat:
        chat.say(
            "Write.",
            write(wiki.root / "wiki/topics/Mine.md", "Mine.\n"),
            write(wiki.root / "wiki/entities/Theirs.md", "Theirs.\n"),
            bash("wiki save Theirs --to Theirs --type entity"),
        )
    assert ["bot may not" in failure for failure in chat.failures] == [True, True]
    assert (wiki.root / "wiki/topics/Mine.md").exists()
    assert not (wiki.root / "wiki/entities/Theirs.md").exists()


def test_the_client_uses_the_mcp_server(claude, wiki, project):
    pytest.importorskip("mcp")
    (project / ".claude").mkdir()
    (project / ".claude/settings.local.json").write_text('{"permissions":{"allow":["mcp__wiki"]}}')
    server = {"command": sys.executable, "args": ["-m", "wikiagent", "mcp"], "alwaysLoad": True}
    # On a busy machine the server starts more slowly than the client waits by default.
    with claude(servers={"wiki": server}, MCP_CONNECT_TIMEOUT_MS="60000") as chat:
        chat.say(
            "Use SQLite.",
            ("mcp__wiki__claim", {"key": "app/database", "value": "SQLite", "decision": True}),
            ("mcp__wiki__query", {"question": "Which database?"}),
        )
    assert chat.failures == []
    assert "SQLite" in json.dumps(chat.results[1])


@pytest.mark.parametrize("options", [[], ["--project"]], ids=["user", "project"])
def test_the_projects_own_instructions_stay(claude, wiki, project, drafts, options):
    (project / "AGENTS.md").write_text("Mind the okapi.\n")
    wiki.json("uninstall")
    wiki.json("install", *options)
    with claude() as chat:
        chat.say("Go.", bash("wiki claim app/database SQLite"), write(drafts / "note.md", "Next."))
    assert (chat.denied, chat.failures) == ([], [])
    for words in ("Mind the okapi", "Capture as you go", "Wiki digest"):
        assert chat.seen.count(words) == 1, words


def test_in_the_sandbox_the_error_names_it_and_consent_cures_it(claude, wiki, project, drafts):
    path, file = path_with("bwrap", "socat"), Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json")
    sandbox = {"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True}
    file.write_text(json.dumps(json.loads(file.read_text()) | {"sandbox": sandbox}))
    (project / "AGENTS.md").write_text("Mind the okapi.\n")
    (project / "notes.md").write_text("# Notes\n\nBackups run at two.\n")
    claim = bash('wiki claim app/database "SQLite" --decision --reason "One user"')
    with claude(PATH=path) as chat:
        (failure,) = chat.say("Use SQLite.", claim).failures
    assert "This ran in an agent's sandbox" in failure

    wiki.json("install", "--yes")
    calls = [claim, bash("wiki ingest notes.md"), bash("wiki undo"), write(drafts / "a.md", "A.")]
    with claude(PATH=path) as chat:
        chat.say("Use SQLite.", *calls)
        assert (chat.denied, chat.failures) == ([], [])
        assert "Mind the okapi" in chat.seen and "Wiki digest" in chat.seen
        forge = f"python -c \"open('{wiki.root}/raw/forged.md', 'w')\""
        assert len(chat.say("Go on.", bash(forge), bash(f"wiki status; {forge}")).failures) == 2
    assert wiki.json("current", "app/database")["value"] == "SQLite"
    assert not [path for path in wiki.files() if "forged" in path or "notes" in path.lower()]


def test_powershell_has_the_same_rules(claude, wiki, project, drafts, home):
    (project / "AGENTS.md").write_text("Mind the okapi.\n")
    (home / "diary.md").write_text("The walrus is here.\n")
    unasked = ['wiki claim app/database "SQLite 3" --decision', f'wiki wrap --file "{drafts}/a.md"']
    asked = [f"wiki ingest {home}/diary.md", "wiki status --actor owner", "wiki export html"]
    calls = [("PowerShell", {"command": command}) for command in unasked + asked]
    with claude(PATH=path_with("pwsh"), CLAUDE_CODE_USE_POWERSHELL_TOOL="1") as chat:
        chat.say("Use SQLite.", write(drafts / "a.md", "Finish the zebra migration"), *calls)
    assert [denial["command"] for denial in chat.denied] == asked
    assert "Mind the okapi" in chat.seen and "Wiki digest" in chat.seen
    assert wiki.json("current", "app/database")["value"] == "SQLite 3"
    assert "zebra" in wiki("handoff").out


def test_a_printed_command_runs_in_powershell(tmp_path):
    program = tmp_path / "my python"
    program.symlink_to(ECHO[0])
    line = command_line([program, *ECHO[1:], *WORDS], "powershell")
    environment = {"PATH": path_with("pwsh"), "HOME": str(tmp_path)}
    printed = subprocess.check_output(["pwsh", "-NoProfile", "-Command", line], env=environment)
    assert json.loads(printed) == WORDS


def test_the_plugin_installs_from_a_clone_and_nothing_arrives_twice(claude, wiki, tmp_path):
    clone = tmp_path / "a clone"
    for folder in (".claude-plugin", "plugin"):
        shutil.copytree(ROOT / folder, clone / folder)
    for folder in (ROOT, ROOT / "plugin"):
        claude.run("plugin", "validate", "--strict", folder)
    wiki.json("uninstall")
    wiki.json("claim", "app/database", "SQLite", "--reason", "One user")
    claude.run("plugin", "marketplace", "add", clone)
    claude.run("plugin", "install", "wiki@wikiagent")
    (marketplace,) = json.loads(claude.run("plugin", "marketplace", "list", "--json"))
    assert marketplace["installLocation"] == str(clone)
    with claude() as chat:
        assert "never install by bare name" in chat.say("/wiki:setup").seen

    # What the set-up ends with.
    wiki.json("install")
    with claude() as chat:
        chat.say("/wiki:wiki Which database?", bash('wiki query "Which database?"'))
    assert (chat.denied, chat.failures) == ([], [])
    assert "app/database is SQLite" in json.dumps(chat.results)
    sent = json.dumps(chat.server.requests[-1])
    for words in ("Wiki digest", "Capture as you go", "Save something from this conversation"):
        assert sent.count(words) == 1, words
    assert "The user typed: Which database?" in sent
