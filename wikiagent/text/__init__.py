"""Plain text in, values out: encodings, dates, words, names and credentials."""
