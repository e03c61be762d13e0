"""The Kubernetes API client, and what objects mean.

`cluster` reads an API server, within the namespaces that a repository is bound to. Modules such as `selectors` and
`pods` are pure functions of objects, shared by rules, checks, tools and investigations.
"""
