"""What Flux makes of a Kustomization or a HelmRelease.

A Kustomization may draw on other folders for its source (`artifacts`), its variables and its releases' values. `lookup`
finds those in advance, and they are stored in a `FluxSource`, so that a rendering depends on nothing else. `build` then
runs Kustomize as kustomize-controller does, and `substitution` fills in the variables.

Any target may hold a HelmRelease. `objects.FluxObjects` is the `Installer` for those: `releases` finds the chart,
`values` merges the values, and `install` renders it as helm-controller does.
"""
