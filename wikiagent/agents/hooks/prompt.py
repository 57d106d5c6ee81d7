"""UserPromptSubmit: the conversation has really begun, so its handoff counts as delivered."""

import time

from wikiagent.agents.hooks.call import Call


def run(call: Call) -> str:
    if offered := call.session().get("offered"):
        call.handoffs(call.project()).count_delivered(offered)
    call.note(offered=[], prompted=time.time())
    return ""
