# Commits that a review called complete with no change, and whose diff was then read: each really changes nothing that
# is deployed. Model-labelled. The replay prints any other all-clear, to be read.

homelab:
  2843e49ef: The version is only for nodes that are marked for update, and none is.
k8s-gitops:
  f02b6ac23: Renovate's config.
  2433e5e33: An archived app that no Kustomization reaches.
home-ops:
  bb2000e1a: Renovate's config.
  ec42c4326: Renovate's config.
cloud-platform-infrastructure:
  2d7b21e13: Go tests.
  6c835b9dc: A README.
notification-manifests:
  e1ec10e31: Renovate's config.
notification-terraform:
  c446304ce: Comments in workflows.
phalanx:
  2ada9a84b: The versions of development tools.
  899a9c1b7: A default that the app's only environment overrides.
