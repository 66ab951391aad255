"""Spectators' sockets, and the feed of states that they get."""
