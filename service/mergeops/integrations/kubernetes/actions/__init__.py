"""Ops on Kubernetes objects."""
