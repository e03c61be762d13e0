"""Proves with fresh reads that a plan worked.

`watch` observes every check in rounds until they all hold, one fails, or time is up. `weighing` reads each observation
beside the others of its round: ready pods prove nothing while they are still the old ones. `conditions` then watches
what must hold for some time.
"""
