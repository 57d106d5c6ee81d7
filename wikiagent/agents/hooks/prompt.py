"""UserPromptSubmit: recalls what the prompt concerns, and counts the handoff as delivered.

It also brings the decisions that the start hook did not wait for.
"""

import re
import time

from wikiagent.agents.hooks.call import Call

_READ_CHARS = 4000
_ASKING = r"""(?ix) \W* (?: (?:and|so|also|ok|okay|please)\b\W* )*
    (?: what|why|how|who|whose|which|where|explain|describe|summari[sz]e|list|show|tell\ me
      | remind\ me|(?:hi|hello|thanks|thank\ you|i\ see|got\ it)(?=\W*$) ) \b"""


def run(call: Call) -> str:
    session, prompt = call.session(), call.text("prompt").strip()
    if offered := session.get("offered"):
        call.handoffs(call.project()).count_delivered(offered)
    asks = session.get("only_asks", True) and bool(prompt) and _only_asks(prompt[:_READ_CHARS])
    call.update_session(offered=[], prompted=time.time(), behind=False, only_asks=asks)
    parts = []
    if behind := session.get("behind"):
        from wikiagent.agents.hooks.digest import catch_up

        parts.append(catch_up(call))
    if prompt:
        from wikiagent.agents.hooks.recall import recall

        parts.append(recall(call, wait=not behind))
    text = "\n\n".join(filter(None, parts))
    return call.reply("UserPromptSubmit", additionalContext=text) if text else ""


def _only_asks(prompt: str) -> bool:
    """Return whether every sentence is a question or a courtesy, so that none settles anything."""
    sentences = filter(None, map(str.strip, re.split(r"(?<=[.!?])\s+|(?<=[。？\n])", prompt)))
    return all(each.endswith(("?", "？", "؟")) or re.match(_ASKING, each) for each in sentences)
