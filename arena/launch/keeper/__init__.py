"""The small process that stands outside each Landlock sandbox. It is Linux's alone.

One starts for every bot of every game, so these modules import as little as they can.
"""
