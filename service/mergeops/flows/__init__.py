"""The use cases, such as answering a question, reviewing a pull request or applying a plan.

A flow fetches what it needs, calls the engines below it, and posts or returns the result. To follow a comment, start at
`respond`, which checks access, and go on to the table in `commands`. What is named `*_locally` is the command line's
form of a flow. On the server any flow may be retried, so each outside write goes through `store.effects`.
"""
