"""The daily deal: one time trial for everyone, with its par, ghosts and streaks."""
