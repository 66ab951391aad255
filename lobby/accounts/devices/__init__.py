"""The players that a browser remembers, and the ways of taking them to another."""
