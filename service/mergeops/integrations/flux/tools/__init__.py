"""Tools that read what Flux reports: its objects, their status, what they applied, and their Helm releases."""
