"""The Claude Desktop bundle, as far as it can be tried without Desktop. See run.sh."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = os.environ.get("WIKI_TEST_PROGRAMS")
pytestmark = pytest.mark.skipif(not PROGRAMS, reason="tests/client/run.sh installs mcpb")


def test_the_desktop_bundle_is_valid_and_serves_an_empty_folder(at, tmp_path):
    mcp = pytest.importorskip("mcp")
    from agents.test_mcp import session

    subprocess.run([sys.executable, ROOT / "bundles/desktop.py", tmp_path / "w.zip"], check=True)
    shutil.unpack_archive(tmp_path / "w.zip", tmp_path / "bundle")
    line = ["mcpb", "validate", tmp_path / "bundle/manifest.json"]
    subprocess.run(line, env={"PATH": PROGRAMS}, check=True)
    (folder := tmp_path / "My notes").mkdir()

    async def use(client, call):
        assert (await call("claim", key="app/database", value="SQLite"))["outcome"] == "added"

    # A script's own folder comes first on Python's path, so this runs the bundle's copy.
    arguments = [str(tmp_path / "bundle/server.py"), str(folder)]
    session(
        mcp.StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ}), use
    )
    assert at(folder).json("current", "app/database")["value"] == "SQLite"
