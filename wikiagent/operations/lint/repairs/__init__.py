"""The repairs that `lint --fix` makes. Each has one right answer, or is not made."""
