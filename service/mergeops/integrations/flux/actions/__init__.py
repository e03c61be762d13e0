"""The ops that reconcile, suspend and resume a Flux object.

Each writes only an annotation or `spec.suspend`, but Flux then acts with its own rights, which are usually those of
cluster-admin. So `reach` works out all that the object deploys, and the op declares that as what it touches.
"""
