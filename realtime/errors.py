class UnavailableError(Exception):
    """The store or the database did not answer. A write may or may not have happened."""
