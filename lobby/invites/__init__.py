"""Invites, and opening the tables that they lead to."""
