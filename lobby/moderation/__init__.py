"""Blocks, reported names, and aliases."""
