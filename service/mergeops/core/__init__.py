"""Types and settings that every layer shares. Nothing here imports the rest of mergeops.

`settings` reads the server's configuration, with sections from `clusters` and `extension_settings`.
`errors` holds the failures that people are told about in words. `resources` is the one shape of all that a target
deploys, and `evidence` is what an answer may rest on. The rest is plumbing, such as `typed_yaml`, which reads a file
into a model and names the line of a mistake, and `http_api`, which reads a system's JSON API within limits.
"""
