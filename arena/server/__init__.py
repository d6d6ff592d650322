"""The TCP server. A connection goes from `listener` to `door`, and from there to a `session` in one of the rooms."""
