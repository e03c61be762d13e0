"""Generates a chart for one stateless app. `files/` holds what every such chart has."""
