"""The side of a seat: what it knows, the class that bots are written on, and the house bots by name."""
