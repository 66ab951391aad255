"""Talking to Redis or a Redis Cluster: clients, leases and the channel layer."""
