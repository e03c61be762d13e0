"""Reads Argo CD."""
