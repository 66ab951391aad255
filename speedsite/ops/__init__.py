"""Looking after a site: start-up checks, health, metrics, migrating and backups."""
