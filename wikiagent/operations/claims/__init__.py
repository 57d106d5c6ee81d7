"""The operations on decisions and facts: recording, asking, and settling what is open."""
