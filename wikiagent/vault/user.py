"""The user's own settings. Commands, servers and keys come from here, never from a vault."""

from pathlib import Path

from wikiagent.vault.folders import config_folder
from wikiagent.vault.table import Table


def user_file() -> Path:
    return Path(config_folder()) / "config.toml"


def user_settings() -> Table:
    """Return the top table of `config.toml`. Each feature reads its own section."""
    return Table.read(user_file())


def installs_file() -> str:
    """Return the file in which `wiki install` records the user's vault and each project's."""
    return str(Path(config_folder()).absolute() / "installs.json")
