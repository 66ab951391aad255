"""Simulated players and their matches, for the demo_data command."""
