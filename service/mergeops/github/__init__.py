"""GitHub's webhooks and REST API.

`webhooks` turns a payload into one of the `jobs`, with no I/O. For the other direction, `app` gets a token for one
repository and one purpose, and `repository` makes requests with it. `api` sorts failures into those worth a retry and
the rest.
"""
