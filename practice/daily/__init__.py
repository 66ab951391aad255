"""The daily deal: one solo deal for everyone, with its par, ghosts and streaks."""
