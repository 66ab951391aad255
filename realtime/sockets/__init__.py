"""This process's sockets: which it holds, what they may send, and how fast."""
