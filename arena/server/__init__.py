"""The TCP server: listener, handshake, lobby and the Belote mode."""
