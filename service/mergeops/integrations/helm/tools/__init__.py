"""The tools that read charts and releases. Values and objects are masked first, and `parts` cuts them to size."""
