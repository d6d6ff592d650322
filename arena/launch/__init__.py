"""From a BOT argument to a running process: `bots` finds it, `building` makes it a program, `process` runs it."""
