"""Who plays whom, and who is ahead. Pure: a player is a number, and there is no clock."""
