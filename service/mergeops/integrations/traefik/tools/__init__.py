"""Reads Traefik."""
