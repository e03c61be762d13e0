"""The Prometheus ops. All but `prometheus.expect` write the Prometheus Operator's objects in git."""
