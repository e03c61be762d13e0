"""`mergeops doctor`: finds out whether all that the server depends on is in order.

`examination` lists the diagnostics that apply to the settings, and `diagnostics` runs them side by side. Each other
module holds those for one thing, such as the App or a cluster. A failure or a warning says how to fix it.
"""
