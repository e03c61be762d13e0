"""Reads Alertmanager, and proposes silences and test alerts."""
