"""Runs flows so that no acknowledged event is lost, even if the process dies.

The web server keeps a `worker` process running through `supervisor`. The worker moves stored events onto DBOS `queues`,
where the jobs of one thread or repository run in order. `steps` calls the flow for each job, and `timer` does the work
that no webhook starts. In the GitHub Action there are no queues: `action_run` runs the same steps one after another.
"""
