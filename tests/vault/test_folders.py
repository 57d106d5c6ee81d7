from pathlib import Path

import platformdirs
import pytest

from wikiagent.vault import folders


@pytest.mark.parametrize("xdg", [False, True])
def test_the_folders_are_the_platforms_own(monkeypatch, home, xdg):
    for kind in ("CACHE", "CONFIG", "STATE"):
        monkeypatch.delenv(f"WIKI_{kind}_DIR")
        if xdg:
            monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind))
    expected = platformdirs.PlatformDirs("wikiagent", False)
    assert folders.config_folder() == expected.user_config_dir
    assert Path(folders.state_folder("vault")).parent == expected.user_state_path
    assert Path(folders.cache_folder("vault")).parent == expected.user_cache_path
