"""The live ops. Each is previewed against the alerts that are firing, and previewed again after the merge."""
