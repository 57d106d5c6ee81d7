"""The rule for English plurals. Words are given in lower case."""

import re
from functools import lru_cache

# Plurals whose ending misleads: `caches` is not like `batches`, nor `aliases` like `releases`.
_ADD_S = "cache niche headache tranche cookie movie calorie zombie rookie selfie tie pie"
_ADD_S += " api cli gui kpi uri wiki emoji taxi menu cpu gpu"
_ADD_ES = "alias bias canvas lens gas bus status virus campus census bonus hero echo potato tomato"
_SINGULARS = {f"{word}s": word for word in _ADD_S.split()}
_SINGULARS |= {form: word for word in _ADD_ES.split() for form in (word, f"{word}es")}


@lru_cache(maxsize=200_000)
def singular(word: str) -> str:
    """Return a form that a word's singular and plural share. It is not always a word."""
    if known := _SINGULARS.get(word):
        return known
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub(r"ies$", "y", word))


def is_plural(word: str, of: str) -> bool:
    """Tell whether `word` is the plural of `of`. Given both, even `ids` and `id` can be told."""
    return word != of and (word in (f"{of}s", f"{of}es") or singular(word) == of)
