"""The harness of tests/browser and tests/engines: a browser as a phone, and ways to play on it."""
