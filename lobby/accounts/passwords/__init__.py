"""Hashing and validating passwords, and recovering an account."""
