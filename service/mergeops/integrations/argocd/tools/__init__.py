"""The tools that read Applications and projects from the Kubernetes API, within the repository's projects."""
