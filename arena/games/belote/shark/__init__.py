"""`shark` at Belote."""
