"""The interfaces between the engines and the integrations.

An integration implements `Tool`, `Action`, `Check`, `RuleSet` and `Deployer`, and names them in its manifest. The
engines load them through `mergeops.registry`, and know them only by these types. The other modules here are what an
engine passes in: a tool gets a `Workspace` and an `Output`, and a rule gets a `Context`.
"""
