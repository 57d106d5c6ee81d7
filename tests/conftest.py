import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from wikiagent import Wiki, cli

pytest_plugins = ["lacking"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared" / "data"
FIRST_RELEASE = "c76d4bf"
FOREIGN = ("WIKI_", "XDG_", "GIT_", "CLAUDE", "ANTHROPIC_", "OPENAI_", "CODEX_", "NO_COLOR")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A throw-away home and working folder, and none of this machine's settings or keys."""
    return enter_new_home(tmp_path_factory, monkeypatch)


@pytest.fixture(scope="session")
def build_once(tmp_path_factory):
    """`build_once(build)` is a folder that `build` has filled, for a session's tests to copy."""

    def run(build):
        target = tmp_path_factory.mktemp("built")
        with pytest.MonkeyPatch.context() as patch:
            enter_new_home(tmp_path_factory, patch)
            build(target)
        return target

    return run


def enter_new_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(FOREIGN) and not name.startswith("WIKI_TEST_"):
            monkeypatch.delenv(name)
    values = {
        "HOME": home,
        "USERPROFILE": home,
        # Windows names its folders itself, whatever the home is. platformdirs takes these instead.
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": home / "AppData" / "Local",
        "WIN_PD_OVERRIDE_APPDATA": home / "AppData" / "Roaming",
        "WIKI_CACHE_DIR": home / "cache",
        "WIKI_STATE_DIR": home / "state",
        "WIKI_CONFIG_DIR": home / "config",
        "WIKI_ACTOR": "ola",
        "WIKI_DEBUG": "1",
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    for name, value in values.items():
        monkeypatch.setenv(name, str(value))
    (home / ".gitconfig").write_text(
        "[user]\nname = Ola\nemail = ola@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
    return home


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Runner:
    """The `wiki` command on one folder, run in this process."""

    def __init__(self, root):
        self.root = Path(root).resolve()

    def __call__(self, command, *arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        out, err, real = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
        try:
            with redirect_stdout(out), redirect_stderr(err):
                code = cli.main([command, "--vault", str(self.root), *map(str, arguments)])
        finally:
            sys.stdin = real
        return Result(code, out.getvalue(), err.getvalue())

    def json(self, command, *arguments, code=0, stdin=b""):
        result = self(command, "--json", *arguments, stdin=stdin)
        assert result.code == code, result.out + result.err
        return result.json

    def process(self, command, *arguments, **options):
        """The same as a real process."""
        line = [sys.executable, "-m", "wikiagent", command, "--vault", self.root, *arguments]
        done = subprocess.run(list(map(str, line)), capture_output=True, **options)
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    @property
    def api(self):
        return Wiki.open(self.root)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def files(self):
        """Every file's bytes, but for the lock's folder and git's."""
        found = {
            p.relative_to(self.root).as_posix(): p for p in self.root.rglob("*") if p.is_file()
        }
        return {
            k: p.read_bytes() for k, p in found.items() if not k.startswith((".wiki/", ".git/"))
        }


@pytest.fixture(scope="session")
def at():
    """`at(folder)` is `wiki` on any folder."""
    return Runner


@pytest.fixture
def folder(tmp_path):
    """`wiki` on an empty folder that is not a vault."""
    (tmp_path / "my vault").mkdir(exist_ok=True)
    return Runner(tmp_path / "my vault")


@pytest.fixture(scope="session")
def new_vault(build_once):
    return build_once(lambda target: Wiki.init(target / "my vault")) / "my vault"


@pytest.fixture
def wiki(folder, new_vault):
    """`wiki` on a new vault."""
    shutil.copytree(new_vault, folder.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return folder


@pytest.fixture(scope="session")
def release_code(tmp_path_factory):
    """A folder that holds the first release's package, from this repository's history."""
    line = ["git", "-C", ROOT, "archive", FIRST_RELEASE, "wikiagent", "templates"]
    done = shutil.which("git") and subprocess.run(line, capture_output=True)
    if not done or done.returncode:
        pytest.skip(f"needs git, and a clone whose history reaches {FIRST_RELEASE}")
    target = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(target, filter="data")
    where = [sys.executable, "-P", "-c", "import wikiagent; print(wikiagent.__file__)"]
    found = subprocess.check_output(where, env=os.environ | {"PYTHONPATH": str(target)}, text=True)
    assert Path(found.strip()).is_relative_to(target)
    return target


@pytest.fixture
def program():
    """`program("status")` runs `wiki` as a process, adding only `--json`, and returns that."""

    def run(*arguments, stdin="", **environment):
        line = [sys.executable, "-P", "-m", "wikiagent", *map(str, arguments), "--json"]
        options = {"env": os.environ | environment, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run(line, input=stdin, **options)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def release(program, release_code):
    """Like `program`, but it runs the first release."""

    def run(*arguments, **options):
        # It refuses the setting that a new vault has, rather than push private pages.
        named = dict(pairwise(map(str, arguments))).get("--vault", ".")
        if (file := Path(named, "wiki.toml")).is_file() and b"[sync]" in file.read_bytes():
            file.write_text(file.read_text().replace("[sync]\npush_private = false\n", ""))
        return program(*arguments, PYTHONPATH=str(release_code), **options)

    return run


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the third-party test data is not beside this checkout")
    return SHARED


@pytest.fixture
def shared_vault(shared, tmp_path):
    """`shared_vault("maths-en")` is `wiki` on an unpacked copy."""

    def unpack(name):
        target = tmp_path / name
        with tarfile.open(shared / "vaults" / f"{name}.tar.gz") as archive:
            archive.extractall(target, filter="data")
        inside = list(target.iterdir())
        return Runner(inside[0] if len(inside) == 1 and inside[0].name != "wiki" else target)

    return unpack
