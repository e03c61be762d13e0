"""What Argo CD makes of an Application or an ApplicationSet.

An ApplicationSet's `generators` give parameters, which `templates` fills in to give Applications (`application_sets`).
The `clusters` that they see come from git and the config, or else are `stand_ins`. `sources` turns an
Application into Helm, Kustomize or manifest sources, with the `options` and `source_overrides` that Argo CD would
apply. `renderer` renders those, and keeps the objects that Argo CD really applies. A field that mergeops does not model
becomes a gap (`caveats`).
"""
