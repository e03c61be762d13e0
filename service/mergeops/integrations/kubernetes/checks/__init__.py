"""Checks that the API server alone can answer, after a plan was applied or a PR merged.

`objects` checks that an object exists, is gone, or has the planned fields. `workloads` and `pods` check that new pods
become ready, and tell one that is slow to start from one that never will. `services` and `ports` check that requests
have somewhere to go, `needs` that pods have their claims and their config, and `conditions` reads a custom object's
own account of itself.
"""
