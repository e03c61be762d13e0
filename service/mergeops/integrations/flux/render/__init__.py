"""What Flux makes of a Kustomization or a HelmRelease."""
