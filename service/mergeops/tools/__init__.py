"""What the model may do: read, and propose a change. No tool can write.

A `Toolbox` offers `Tool` classes to the model and runs their calls. The tools for the repository are here, and those
for a live system come from its integration, through `servers`. An operator gets its tools over MCP (`operator_tools`),
so built-in servers and a plugin's look alike to it.
"""
