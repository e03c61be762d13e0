"""Finds out why something is failing, with no model.

1. `locate` turns a name into a `Subject`: some workloads in one namespace.
2. `graph.investigate` reads the cluster, the deployers, git and monitoring side by side. A read that fails or is slow
   is noted as degraded, and stops nothing.
3. For the cluster, `diagnose` collects the `signals`, runs the `analysers` on them, and folds symptoms into their
   causes. Each cause rests on `facts`, which are read a second time before it counts as confirmed.
4. `culprit` finds the commit that set the faulty field, and `fix` a command that would repair it.
5. `conclusion` decides what may be claimed, and the outcome is a `result.Investigation`.
"""
