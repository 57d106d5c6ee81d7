import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_the_plugin_is_what_the_templates_give():
    wanted = runpy.run_path(str(ROOT / "bundles/plugin.py"))["files"]()
    files = [*(ROOT / "plugin").rglob("*"), *(ROOT / ".claude-plugin").iterdir()]
    kept = {f.relative_to(ROOT).as_posix(): f.read_text("utf-8") for f in files if f.is_file()}
    assert kept == wanted, "make generated"


def test_the_desktop_bundle_serves_an_empty_folder_from_its_own_source(at, tmp_path):
    mcp = pytest.importorskip("mcp")
    from agents.test_mcp import session

    subprocess.run([sys.executable, ROOT / "bundles/desktop.py", tmp_path / "w.zip"], check=True)
    shutil.unpack_archive(tmp_path / "w.zip", tmp_path / "bundle")
    (folder := tmp_path / "My notes").mkdir()

    async def use(client, call):
        assert (await call("claim", key="app/database", value="SQLite"))["outcome"] == "added"

    # A script's own folder comes first on Python's path, so this runs the bundle's copy.
    arguments = [str(tmp_path / "bundle/server.py"), str(folder)]
    session(
        mcp.StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ}), use
    )
    assert at(folder).json("current", "app/database")["value"] == "SQLite"
