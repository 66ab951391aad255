"""What the Health page asks, as Django system checks."""
