"""Rules for Kubernetes objects, however they were rendered."""
