"""What is read from a cluster for a diagnosis, and how. Nothing here decides on a cause.

A `Worker` reads one namespace, through a reader that can see no other. It follows each workload down to its pods, and
reads events and logs only for those that are failing. For what lies outside, such as nodes, it sends a `handoff` to
the coordinator in `diagnose`. All that was read ends up in one `Signals`, which tells absent from unknown.
"""
