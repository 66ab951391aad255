"""Web Push: telling a player who is away of a challenge, or of someone waiting at the table."""
