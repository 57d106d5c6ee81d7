"""reStructuredText, including PEPs. Its conventions are those that plain text borrows."""

from wikiagent.formats.text import read

__all__ = ["read"]
