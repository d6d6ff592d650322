"""The small process that stands outside each Landlock sandbox, and the one that forks it. They are Linux's alone.

A fork costs more the more is loaded, so these modules take `_socket`, `_signal` and `_thread` without their wrappers.
"""
