"""Who is in a group, and what its leaders can do."""
