"""Who is in a room, and what its host and members can do."""
