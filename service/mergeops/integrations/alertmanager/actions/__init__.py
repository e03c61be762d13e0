"""Silences and test alerts. They cannot live in git, and they need no Kubernetes API."""
