# Commits that a review called complete with no change, and whose diff was then read: each really changes nothing that
# is deployed. Model-labelled. The replay prints any other all-clear, to be read.

homelab:
  2843e49ef: The version is only for nodes that are marked for update, and none is.
k8s-gitops:
  f02b6ac23: Renovate's config.
  "324118433": An app whose entry is commented out.
  2433e5e33: An archived app that no Kustomization reaches.
  dd3295453: An app whose entry is commented out.
  9caf418e5: An app whose entry is commented out.
  a4bc6bd02: An app whose entry is commented out.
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
nerc-ocp-config:
  82040454b: The versions of pre-commit hooks.
storetheindex:
  "2130e4374": The program's Go code.
  "47e127551": The program's Go dependencies.
  b48f39ab3: The program's Go dependencies.
  035f997c1: The program's Go code.
  059a7c0ca: The program's Go dependencies.
  319fe0a5e: The program's Go code.
  2f7fb6486: The program's Go dependencies.
  1edb87fde: The program's Go code.
  ad7c8c8b3: The program's Go dependencies.
  "970812e47": The program's Go code.
  49c530d74: Docs.
  4b3bacba8: The program's Go code.
  b45b3a0d5: The program's Go code.
  cd9b1835b: The program's Go code.
  88b953a27: The program's Go code.
  4d1e9af34: The program's Go code.
  9633c3f3e: The program's Go code.
  d092eebb4: The program's Go code.
  02f12f34b: The program's Go dependencies.
  2835f809e: The program's Go code.
  1f45d7483: The program's Go code.
  9a9cb26b8: The program's Go code.
  fd7ae4f7d: The program's Go code.
  "744839336": The program's Go code.
  9268a228c: The program's Go dependencies.
  "130983275": The program's Go code.
  f44847fe2: The program's Go code.
  838fd516d: The program's Go code.
  e1afa6b85: The program's Go code.
  aa5acc97a: The program's Go code.
  8b7073e1b: The program's Go code.
  c763b7706: The program's Go code.
  87d4a09e5: The program's Go dependencies.
  cd449a319: The program's Go dependencies.
govuk-infrastructure:
  fe4346bea: Docs.
  dec8e3252: The same number, written as 0.0.
  041230b0d: The version of a pre-commit hook.
  4672c7c58: READMEs.
  f43c79f0f: READMEs, and a variable that nothing uses.
