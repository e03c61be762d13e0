"""The ops on releases and charts.

A chart is rendered in the sandbox while its plan is made, with stand-ins for secret `values`, and `preview` shows what
would change. Only after the merge does `helm` run with credentials.
"""
