"""SessionEnd and PreCompact: saves an automatic handoff, unless the agent has written one."""

from wikiagent.agents.hooks.call import Call
from wikiagent.operations.memory.handoffs import is_automatic, name_at


def run(call: Call) -> str:
    session = call.session()
    earlier = session.get("fallback")
    losing = call.text("reason") == "clear" or call.text("hook_event_name") == "PreCompact"
    # What was saved at a compaction is out of date by the time that the conversation ends.
    if not (losing or earlier) or not call.enabled("fallback"):
        return ""
    from wikiagent.operations.memory import fallback

    project = call.project()
    handoffs = call.handoffs(project)
    prompted = name_at(session.get("prompted", 0), automatic=False)
    if any(name >= prompted and not is_automatic(name) for name in handoffs.undelivered()):
        return ""
    if name := fallback.save(handoffs, project, call.text("transcript_path")):
        call.update_session(fallback=name)
        if earlier not in (None, name):
            fallback.discard(handoffs, earlier)
    return ""
