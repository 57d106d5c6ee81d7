"""UserPromptSubmit: counts the handoff as delivered, since the conversation has really begun.

It also brings the decisions that the start hook did not wait for.
"""

import time

from wikiagent.agents.hooks.call import Call


def run(call: Call) -> str:
    session = call.session()
    if offered := session.get("offered"):
        call.handoffs(call.project()).count_delivered(offered)
    call.update_session(offered=[], prompted=time.time(), behind=False)
    if not session.get("behind"):
        return ""
    from wikiagent.agents.hooks.digest import catch_up

    return call.reply("UserPromptSubmit", additionalContext=catch_up(call))
