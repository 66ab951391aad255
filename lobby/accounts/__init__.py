"""Guests and accounts: signing up and in, recovery, merging and deletion."""
