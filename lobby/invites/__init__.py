"""From an invite to a table."""
