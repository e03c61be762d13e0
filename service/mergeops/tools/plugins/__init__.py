"""Plugins: operators, MCP servers and skills from outside, in the layout that Claude Code uses.

`plugin` finds and reads one, and `schemas` deals with the tools that its servers declare. The model may call only the
tools that the server's settings list as read-only. Any other runs only as a step of a merged plan.
"""
