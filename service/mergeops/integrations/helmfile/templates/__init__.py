"""Has the real Helmfile evaluate templates, without letting them reach anything outside.

`syntax` finds a template's calls, and `stand_ins` replaces those that would run a program, read a file or ask a secret
back end. `program` runs Helmfile on many templates at once. `evaluator.Templates` is the way in: it collects the
templates for one run, caches their results, and answers their questions about files from the commit. `unknowns`
keeps account of what a variable, a command or a secret may decide.
"""
