"""Downloading and deleting a player's data."""
