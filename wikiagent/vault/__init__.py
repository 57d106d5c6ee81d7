"""A vault on disk: its settings, names, transaction, log and access rules."""
