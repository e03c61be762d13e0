"""The ops on Rollouts.

`migrate`, `strategies` and `analysis_template` edit git. `promote` and `interrupt` patch the live Rollout, and share
`base`. A promotion's course is worked out when it is planned, so the merge approves how far the traffic may go.
"""
