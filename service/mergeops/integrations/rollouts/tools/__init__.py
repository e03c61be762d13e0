"""Reads Argo Rollouts."""
