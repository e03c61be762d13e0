"""Checks that Prometheus has taken up a rule or a monitor, or that a PromQL condition holds."""
