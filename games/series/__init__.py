"""Opening and closing tables from outside the game. A table is a `Series` in SQL."""
