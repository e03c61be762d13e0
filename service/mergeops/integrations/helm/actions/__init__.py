"""Ops on Helm releases and charts."""
