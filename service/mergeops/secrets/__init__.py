"""Decides what is secret, and hides it."""
