"""Fetches what a repository refers to: charts, OCI artifacts, archives and other git repositories.

`Fetcher` is the way in. It asks `trust` whether a source may be read, and keeps what it gets in the `cache`. Every
request, git's included, goes through a `session`, which handles redirects and logins, and then through `connections`,
which connects only to an address that `hosts` has judged.
"""
