"""Reads Loki. It proposes nothing."""
