"""Reads what is to be ingested, and stores it as a source: its bytes, its text and its page."""
