"""Reads an Ingress as ingress-nginx does, and says the same in Traefik's terms."""
