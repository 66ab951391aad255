"""Advice from round logs. `comparison`, `report` and `tips` are pure."""
