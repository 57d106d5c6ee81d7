"""Decisions and facts that can change or be disputed, and what holds now."""
