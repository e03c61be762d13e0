"""Reads Prometheus."""
