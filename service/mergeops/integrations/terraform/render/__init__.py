"""Terraform and OpenTofu, read and never run: `roots` finds what can be applied, `evaluate` tells what it declares."""
