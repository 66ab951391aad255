"""Running a room's tournament: pairing, opening tables and scoring."""
