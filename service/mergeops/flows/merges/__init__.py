"""The receipt of a merge that is no plan. mergeops applies nothing here, and reads with the reader alone.

On the server, a job in `begin` stores what to watch, and a timer runs `rounds`, which looks at whatever is due and has
`publish` say what it found. `locally` takes the same looks in a loop.
"""
