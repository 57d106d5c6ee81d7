"""Reads plain text: encodings, dates, words, names and credentials."""
