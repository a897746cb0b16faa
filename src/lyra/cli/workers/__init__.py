"""`lyra serve --workers N`: a parent that keeps N servers running on the same sockets."""
