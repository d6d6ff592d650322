"""An author's tools: starting a bot, checking it, putting it through a game again, and carrying it to a server."""
