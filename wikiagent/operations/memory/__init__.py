"""What carries on between conversations: handoffs and personal memory.

`project`, `handoffs` and `entries` only read, and import nothing slow: hooks use them.
"""
