class UnavailableError(Exception):
    """The store or the database did not answer. A write may or may not have happened."""


class WriteRefusedError(UnavailableError):
    """The store answered that it takes no writes: it is full, or has become a replica."""
