"""The tools that read Prometheus. Each gets a `ScopedMetrics`, and returns a `Reading` that becomes evidence."""
