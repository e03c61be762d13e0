"""Makes the smallest edit that gives a field its value, and proves it by rendering.

`workload_fields` finds the field that a request means, and a `Goal` in `goals/` says what it should become. `places`
lists the documents that feed the target, and `releases` the layers of its Helm values; an integration adds to both
through a `places.Editor`. `candidates` ranks the edits that might work. A `Draft` writes them one at a time with
`text/`, renders again, and keeps the first that meets the goal and changes no other target (`sharing`).

`promotion` and `objects` build larger changes from such edits.
"""
