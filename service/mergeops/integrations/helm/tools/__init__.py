"""Reads charts, and the releases that Helm keeps in a cluster."""
