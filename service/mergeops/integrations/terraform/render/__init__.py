"""Terraform and OpenTofu, read and never run.

`scan` and `variants` take a quick look at the files, from which the catalog learns each root and its tfvars files. Only
a root that a change reaches is parsed (`sources`) and evaluated: `evaluate` walks its `modules`, expands their `blocks`
and works out `expressions` as far as their inputs are known. Each of the `values` remembers the lines that it came
from, and one that only a run could tell stays unknown. `limits` bounds the work.
"""
