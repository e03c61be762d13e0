"""What a plan will do to the objects that are live, which may be more than its edits to git say.

A sync, an upgrade or an apply writes whole objects. It therefore also deploys what was merged and never synced, and
undoes what was changed by hand. Each op and each deployer says what it `writes`, `forecast` compares that with the
cluster, and `assessment` turns the result into the plan's changes, findings and risks.

This is done once, when the plan is made. The plan keeps a fingerprint of each change that it showed, under its digest.
The check and the apply make the forecast again, and `apply/piled_up.py` refuses a change that has no fingerprint,
or that the plan's file does not list.
"""
