"""The incremental cache, and the one view of a vault that every operation reads."""
