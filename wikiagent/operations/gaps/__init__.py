"""`gaps`: ranks what to do next in a vault, and has a model do it."""
