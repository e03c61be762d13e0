"""Ops that write Traefik's objects in git."""
