"""English words whose forms no stemmer connects: a question says "buy", its answer "bought"."""

_FORMS = """
    become became; begin began begun; break broke broken; bring brought; build built; buy bought;
    catch caught; choose chose chosen; come came; deal dealt; draw drew drawn; drink drank drunk;
    drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought;
    find found; fly flew flown; forbid forbade forbidden; forget forgot forgotten;
    freeze froze frozen; get got gotten; give gave given; go went gone goes going; grow grew grown;
    hang hung; hear heard; hide hid hidden; hold held; keep kept; know knew known; lead led;
    learn learnt; leave left; lend lent; lose lost; make made; mean meant; meet met; pay paid;
    ride rode ridden; rise rose risen; run ran; say said; see saw seen; seek sought; sell sold;
    send sent; shoot shot; show shown; sing sang sung; sit sat; sleep slept; speak spoke spoken;
    spend spent; stand stood; steal stole stolen; strike struck; swim swam swum; take took taken;
    teach taught; tell told; think thought; throw threw thrown; understand understood;
    wake woke woken; wear wore worn; win won; withdraw withdrew withdrawn; write wrote written;
    analysis analyses; child children; criterion criteria; foot feet; index indices; man men;
    matrix matrices; mouse mice; person people; tooth teeth; vertex vertices; woman women
"""
_GROUPS = {word: group.split() for group in _FORMS.split(";") for word in group.split()}


def other_forms(word: str) -> list[str]:
    """Return all the forms of an irregular word, the plain one first; none for a regular word."""
    return _GROUPS.get(word, [])
