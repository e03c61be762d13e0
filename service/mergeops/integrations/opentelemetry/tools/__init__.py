"""Reads the OpenTelemetry Operator's objects."""
