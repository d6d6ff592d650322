"""The one dealer, and a folder for each game. There is no I/O here, and nothing but the standard library."""
