"""Reads Kubernetes."""
