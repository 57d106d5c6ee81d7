"""Checks a vault against the table of rules, and repairs what has one right answer."""
