"""`Wiki`, the public Python interface. Each command is one of its methods.

The methods are grouped by job, and import their operation only when called.
"""

from wikiagent.api.add import Add
from wikiagent.api.ask import Ask
from wikiagent.api.decide import Decide
from wikiagent.api.edit import Edit
from wikiagent.api.export import Export
from wikiagent.api.graph import Graph
from wikiagent.api.lint import Lint
from wikiagent.api.memory import Memory
from wikiagent.api.pages import Pages
from wikiagent.api.start import Start
from wikiagent.api.team import Team


class Wiki(Start, Add, Ask, Pages, Decide, Lint, Edit, Memory, Team, Graph, Export):
    """A vault, as one actor uses it. Get one from `Wiki.open`, or make one with `Wiki.init`.

    It holds no state but the path and the actor: every call sees the files as they are then.
    A failure raises `WikiError`, or `Refused` where a guard stopped a sound request.
    """
