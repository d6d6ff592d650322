"""`shark` at Hearts."""
