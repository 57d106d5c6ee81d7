"""Says which uses of `wiki` an agent may run unasked. Each client has its own syntax for these."""

# Not here, so that they still ask: export, graph, sync, remove, init, install and uninstall.
ALLOWED = (
    "query", "search", "show", "status", "log", "current", "history", "conflicts", "proposals",
    "ingest", "apply", "gather", "save", "claim", "resolve", "supersede", "contradict", "accept",
    "reject", "retract", "lint", "mv", "merge", "undo", "wrap", "handoff", "remember", "doctor",
    "gaps", "reconcile", "timeline",
)  # fmt: skip
# Uses of those that reach the network, act as someone else, or wave a credential through.
ASKED = (
    "ingest *://*", "ingest *--refresh*", "* --model*", "* --actor*", "* --allow-secret*",
)  # fmt: skip
