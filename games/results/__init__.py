"""From a live table to SQL: saving rounds and matches, and rating them."""
