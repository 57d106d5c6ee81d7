"""The real Codex, Gemini CLI and OpenCode, with their default permissions. See run.sh."""

import json
import os
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from client.agent_server import Model

from wikiagent.agents.targets import drafts_folder

PROGRAMS = os.environ.get("WIKI_TEST_PROGRAMS")
pytestmark = pytest.mark.skipif(not PROGRAMS, reason="tests/client/run.sh installs the clients")


class Agent:
    """A client, set up as its user had it before the install."""

    def __init__(self, server, home):
        self.server, self.home = server, home
        self.url = f"http://127.0.0.1:{server.server_port}"
        own = ("HOME", "WIKI_CACHE_DIR", "WIKI_STATE_DIR", "WIKI_CONFIG_DIR")
        (home / "tmp").mkdir()
        self.environment = {name: os.environ[name] for name in own} | {
            "PATH": f"{os.path.dirname(sys.executable)}:{PROGRAMS}:/usr/bin:/bin",
            "TMPDIR": str(home / "tmp"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }
        self.configure()

    def put(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def say(self, text, *calls):
        """Run one conversation, and return all that the model was last sent."""
        self.server.calls, self.server.requests = list(calls), []
        options = {"env": self.environment, "stdin": subprocess.DEVNULL, "timeout": 120}
        done = subprocess.run([*self.line, text], capture_output=True, text=True, **options)
        assert self.server.requests and not self.server.calls, done.stdout + done.stderr
        return json.dumps(self.server.requests[-1], ensure_ascii=False)

    @property
    def drafts(self):
        installs = json.loads((self.home / "config/installs.json").read_text())
        return Path(drafts_folder(next(iter(installs.values()))))


class Codex(Agent):
    name, instructions = "codex", "AGENTS.md"
    line = ("codex", "exec", "--dangerously-bypass-hook-trust")

    def configure(self):
        self.put(".codex/AGENTS.md", "Mind the walrus.\n")
        # A login shell would take its PATH from this machine's profile.
        self.put(".profile", f"export PATH='{self.environment['PATH']}'\n")
        self.put(
            ".codex/config.toml",
            f"""model = "gpt-5.5"  # mine
model_provider = "scripted"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "{self.url}/v1"
wire_api = "responses"
# The test's folders are all under /tmp, which it would otherwise let be written.
[sandbox_workspace_write]
exclude_slash_tmp = true
[projects."{Path.cwd()}"]
trust_level = "trusted"
""",
        )

    def shell(self, command):
        return "exec_command", {"cmd": command, "yield_time_ms": 30_000}

    def write(self, file, text):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+{text}\n*** End Patch"


class Gemini(Agent):
    name, instructions = "gemini", "GEMINI.md"
    line = ("gemini", "--model", "gemini-2.5-flash", "-p")

    def configure(self):
        self.put(".gemini/GEMINI.md", "Mind the walrus.\n")
        self.put(".gemini/trustedFolders.json", json.dumps({str(Path.cwd()): "TRUST_FOLDER"}))
        self.put(
            ".gemini/settings.json",
            """{
  // mine
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false},
  "privacy": {"usageStatisticsEnabled": false}
}""",
        )
        self.environment |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": self.url}

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def write(self, file, text):
        return "write_file", {"file_path": str(file), "content": text + "\n"}


class OpenCode(Agent):
    name, instructions = "opencode", "CLAUDE.md"
    line = ("opencode", "run", "--pure")

    def configure(self):
        self.put(".claude/CLAUDE.md", "Mind the walrus.\n")
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {"m": {}}}
        provider["options"] = {"baseURL": f"{self.url}/v1", "apiKey": "dummy"}
        settings = json.dumps({"model": "scripted/m", "provider": {"scripted": provider}})
        self.put(".config/opencode/opencode.jsonc", f"// mine\n{settings}\n")
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        self.environment |= {f"OPENCODE_DISABLE_{name}": "1" for name in off}
        self.environment["npm_config_offline"] = "true"

    def shell(self, command):
        return "bash", {"command": command, "description": "Runs wiki"}

    def write(self, file, text):
        return "write", {"filePath": str(file), "content": text + "\n"}


@pytest.fixture
def agent(request, wiki, home, monkeypatch):
    monkeypatch.delenv("WIKI_ACTOR")
    subprocess.run("git init -q && git remote add origin git@example.com:acme/app.git", shell=True)
    wiki.json("claim", "release/day", "Tuesday", "--reason", "Quietest", "--scope", "acme/app")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    Path(request.param.instructions).write_text("Mind the okapi.\n")
    yield request.param(server, home)
    server.shutdown()
    server.server_close()
    assert not (home / "config/hook-faults.json").exists()


@pytest.mark.parametrize("agent", [Codex, Gemini, OpenCode], indirect=True)
def test_it_is_told_records_drafts_and_keeps_the_users_instructions(agent, wiki):
    wiki.json("install", "--agent", agent.name)
    note = agent.drafts / "note.md"
    Path("notes.md").write_text("The narwhal is here.\n")
    # Gemini's policy holds even where its hooks do not run. The others get no such rules.
    asked = ["ingest notes.md", "save --file notes.md --to A", "save --fi''le notes.md --to A"]
    asked.append("save narwhal --to A --actor owner")
    seen = agent.say(
        "When do we deploy?",
        *(agent.shell(f"wiki {use}") for use in asked if agent.name == "gemini"),
        *([agent.shell("wiki hook digest")] if agent.name == "opencode" else []),
        agent.shell("wiki claim app/database SQLite --decision --scope acme/app"),
        agent.write(note, "Finish the zebra migration"),
        agent.shell(f'wiki wrap --file "{note}"'),
    )
    for words in ("Mind the walrus", "Mind the okapi", "Capture as you go", "release/day: Tuesday"):
        assert seen.count(words) == 1, words
    assert seen.count("Quietest") == (agent.name != "opencode")
    assert wiki.json("current", "app/database", "--scope", "acme/app")["value"] == "SQLite", seen
    assert "zebra" in wiki("handoff").out, seen
    assert not any(b"narwhal" in data for data in wiki.files().values())
    assert wiki("undo", "--dry-run").code == 0


@pytest.mark.parametrize("agent", [Codex, Gemini], indirect=True)
def test_hooks_hand_over_guard_and_remind_once_beside_a_projects_install(agent, wiki, home):
    wiki.json("install", "--agent", agent.name)
    wiki.json("install", "--agent", agent.name, "--project")
    wiki.json("wrap", "--file", "-", stdin="Finish the zebra migration")
    (home / "diary.md").write_text("The narwhal is here.\n")
    calls = [
        agent.shell(f"wiki ingest {home}/diary.md"),
        agent.write(wiki.root / "raw/forged.md", "Forged."),
    ]
    seen = agent.say("Carry on with the work.", *calls)
    assert seen.count("Finish the zebra") == seen.count("release/day: Tuesday") == 1
    assert not any(b"narwhal" in data or b"Forged" in data for data in wiki.files().values())
    assert "give them the command" in seen
    # As after five turns more.
    sessions = agent.drafts.with_name("sessions")
    (session,) = sessions.iterdir()
    session.write_text(json.dumps(json.loads(session.read_text()) | {"turns": 6}))
    agent.line = {
        "codex": (*agent.line, "resume", "--last"),
        "gemini": ("gemini", "--resume", "latest", *agent.line[1:]),
    }[agent.name]
    assert agent.say("Go on.").count("This is the only reminder") == 1

    (transcript,) = home.glob(f".{agent.name}/*/**/*[0-9]T[0-9]*.jsonl")
    clearing = {"cwd": str(Path.cwd()), "reason": "clear", "transcript_path": str(transcript)}
    wiki.process("hook", "end", "--client", agent.name, input=json.dumps(clearing).encode())
    (note,) = [file.read_text() for file in home.glob("state/**/*auto*.md")]
    assert "Carry on with the work." in note and "**Agent:** Done." in note
    assert "Wiki digest" not in note and "Mind the" not in note
