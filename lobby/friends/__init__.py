"""Friend requests, friendships, and who is online."""
