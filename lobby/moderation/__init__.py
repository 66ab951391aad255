"""Blocks and reported names."""
