"""Who may play: bans, and invitations to a private site."""
