"""The database as a whole: whether it holds a site, its schema, and the ids that it gives out."""
