"""Cuts what people download from other apps into sources: one for a conversation, note or page.

A kind of export is a module with `split(bundle)`, and a name in `unpack._KINDS`.
"""
