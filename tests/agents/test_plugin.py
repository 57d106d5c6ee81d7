import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_plugin_is_what_the_templates_give():
    wanted = runpy.run_path(str(ROOT / "bundles/plugin.py"))["files"]()
    files = [*(ROOT / "plugin").rglob("*"), *(ROOT / ".claude-plugin").iterdir()]
    kept = {f.relative_to(ROOT).as_posix(): f.read_text("utf-8") for f in files if f.is_file()}
    assert kept == wanted, "make generated"
