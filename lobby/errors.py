class RefusedError(Exception):
    """Something that a player may not do. The message is written for them, and may be safe HTML."""
