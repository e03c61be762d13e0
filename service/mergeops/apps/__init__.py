"""What a repository deploys, and what a change does to that.

A `Tree` holds one commit's files. The `Catalog` in `catalog/` finds its targets: each is an app in one environment,
with the sources that it is made from (`targets`). `render/` turns a target into resources. A `Comparison` pairs the
targets of two commits, renders those that the changed files reach, and compares them (`diff`); `trace` then finds the
line behind each changed field. `edit/` goes the other way, from a wanted value to the line that gives it.

Nothing here imports an integration. Argo CD, Flux, Helm, Terraform and the rest plug in through their manifests.
"""
