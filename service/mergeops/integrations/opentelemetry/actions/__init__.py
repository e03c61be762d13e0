"""Ops that write the OpenTelemetry Operator's objects in git."""
