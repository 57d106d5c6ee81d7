"""What each agent must be given: one module for each, listed in `targets.py`."""
