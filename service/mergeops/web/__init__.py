"""The HTTP server: webhooks, health checks and metrics.

A webhook handler authenticates the request, stores it in the database, and only then acknowledges it. It does none of
the work, which a worker process in `jobs` picks up. `setup_page` is separate: the local page of `mergeops setup`.
"""
