"""The rules of Hearts, with no I/O."""
