"""The user's own settings. Commands, servers and keys come from here, never from a vault."""

from pathlib import Path

from wikiagent.vault.folders import config_folder
from wikiagent.vault.table import Table


def user_file() -> Path:
    return Path(config_folder()) / "config.toml"


def user_settings() -> Table:
    """The top table. Each feature reads its own section, such as `[models]`."""
    return Table.read(user_file())


def installs_file() -> str:
    """Where `wiki install` records which vault serves the user, and which each project."""
    return str(Path(config_folder()).absolute() / "installs.json")
