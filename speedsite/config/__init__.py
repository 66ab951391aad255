"""Helpers for settings.py. Nothing here may need Django to be set up."""
