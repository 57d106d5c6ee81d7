"""Find sentences that are nearly the same and yet disagree, with no model.

`statements` gives each plain sentence a few keys that ignore its numbers, dates, names and
negation. `candidates` groups sentences by key, in linear time. `compare` judges each pair.
"""

# An entry is one integer: a key in the high bits, and in the low ones a hash of what the key
# ignores. Sentences whose entries share a key and differ below it may disagree.
VALUE_BITS = 16
