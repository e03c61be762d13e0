"""Finds the edits to a kustomization, or to what it includes, that have no effect."""
