"""Runs a Terraform scanner on both sides of a change.

`copies` prepares what a scanner may see. `scanner` compares the two sides' results and finds their lines. A module
such as `checkov` knows only how to start one program and how to read its output.
"""
