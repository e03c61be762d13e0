"""The first response to an alert: an issue with a briefing, kept in step with what is firing.

A webhook, or `observe`, stores a group of alerts. A timer then runs a round of `publish`, which has `briefing`
investigate each changed group and `issue` open or edit its issue. `allowance` caps the issues, writes and money that
alerts may use. `follow_ups` starts the jobs that may come after: a playbook, or a plan for a fix.
"""
