"""The ops that write the operator's objects into an app's files, and `expect`, which adds a condition to a plan."""
