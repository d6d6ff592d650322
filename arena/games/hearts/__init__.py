"""Hearts. `descriptor.py` lists its parts."""
