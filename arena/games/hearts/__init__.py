"""Hearts: its rules, what one seat may know, and how `duck` plays it."""
