"""The TCP server. A connection goes from `acceptor` to `door`, and from there to a `session` in one of the rooms."""
