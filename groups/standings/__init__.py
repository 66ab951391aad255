"""Who leads a group, and who was its champion."""
