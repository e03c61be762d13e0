"""Finds the live objects that are not what git says.

A target's deployer says which objects git wants. `survey` reads them and compares each through `apps.live`, which is
the comparison that plans make too. A survey is not redacted. `findings` makes a `result` that may be shown.
"""
