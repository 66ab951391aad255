"""Tables in play: the stores, the arbiter, and players' and spectators' sockets."""
