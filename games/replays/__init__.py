"""Replays of finished rounds, and links that share them."""
