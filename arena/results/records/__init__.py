"""The frozen record of a finished game, and all that can be derived from one."""
