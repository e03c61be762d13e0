"""The interfaces between the engines and the integrations.

An integration implements `Tool`, `Action`, `Check`, `RuleSet` and `Deployer`, and names them in its manifest. The
engines load them through `mergeops.registry`, and know them only by these types. The other modules here are what an
engine passes in: a tool gets a `Workspace` and an `Output`, and a rule gets a `Context`.

Four more interfaces live in `apps/`, because the catalog calls them and lies below this package: `Finder` in
`apps/catalog/finder.py`, `Renderer` and `Installer` in `apps/render/renderer.py`, and `Editor` in
`apps/edit/places.py`.
"""
