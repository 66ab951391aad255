"""Sockets, processes and background jobs. It knows no card and imports no app."""
