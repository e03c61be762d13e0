"""The ops on Applications.

They drive Argo CD through the Kubernetes API and need no Argo CD token: `sync` and `rollback` patch an operation into
the Application, as Argo CD's own server does. `onboard` and `remove` change both git and the cluster, and use `files`
to follow the repository's layout.
"""
