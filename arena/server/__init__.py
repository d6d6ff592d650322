"""The TCP server. A connection goes through `acceptor` and `admission` to a `session`, which `seating` seats."""
