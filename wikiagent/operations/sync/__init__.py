"""Sharing a vault through git."""
