"""Checks that the API server alone can answer."""
