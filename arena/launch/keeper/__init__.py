"""The small process that stands outside each Landlock sandbox, and the one that forks it. They are Linux's alone."""
