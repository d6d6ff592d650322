"""The simple house bots for Belote."""
