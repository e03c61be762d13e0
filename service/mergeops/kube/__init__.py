"""The Kubernetes API client, and what objects mean.

The client has three levels. `api` sends a request as one identity, `discovery` finds where a kind is served, and
`cluster.Reader` reads objects within a repository's binding, with the values of Secrets masked. `live.Live` holds the
readers that one repository's tools may use. `writer.Writer` changes a cluster, and only `apply/` builds one.

The other modules are pure functions of objects, shared by rules, checks, tools and investigations: `objects` for
owners and conditions, `pods` and `workloads` for status, `pod_specs` for containers and ports, and `selectors` and
`quantities`.
"""
