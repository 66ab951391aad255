"""The parts of `speedsite serve`: a supervisor, its workers and their private Redis."""
