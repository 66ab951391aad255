"""Advice from round logs. It is pure, and reads a log only through `games.rules.screens`."""
