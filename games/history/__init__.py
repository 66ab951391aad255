"""What a player has played: their matches, totals, opponents and profile."""
