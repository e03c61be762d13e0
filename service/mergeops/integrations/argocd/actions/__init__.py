"""Ops on Argo CD Applications. Their `cluster` is the one where Argo CD runs."""
