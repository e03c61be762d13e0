"""What Kubernetes' own kinds, and those of its usual add-ons, refer to and provide."""
