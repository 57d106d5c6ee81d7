"""Find sentences that are nearly the same and yet disagree, with no model.

`statements` gives each plain sentence a few keys that ignore its numbers, dates, names and
negation. `candidates` groups sentences by key, in linear time. `compare` judges each pair.
"""
