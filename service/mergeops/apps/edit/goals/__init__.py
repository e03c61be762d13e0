"""What a request wants of a rendered target, and the keys that might bring it about.

A `Goal` guesses which keys set its field, and tells from a rendering whether it is met. The guesses only order the
tries: a `Draft` renders each. `count` is for replicas, and `image` for a container's image.
"""
