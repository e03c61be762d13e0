"""The `mergeops` command.

`main` assembles the commands and turns errors into exit codes. A command's module declares its options, calls a flow,
and prints the result as text or as JSON. It imports the flow only when it runs, so that each command starts quickly.
"""
