"""`search` and `query`: what the engine found, ordered and labelled by what holds now."""
