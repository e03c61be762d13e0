"""Reads Tempo."""
