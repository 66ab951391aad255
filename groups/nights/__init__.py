"""A group's game nights, which are rooms that only its members can enter."""
