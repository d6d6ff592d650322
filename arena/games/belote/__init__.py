"""Belote. `descriptor.py` lists its parts."""
