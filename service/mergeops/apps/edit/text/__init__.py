"""Changes one value in one file, and no other byte. It knows nothing of apps.

A `DataFile` hands the edit to `yaml_editor`, or for JSON and tfvars to `object_editor`. Each replaces or inserts one
span of the text. The result is parsed again, and refused unless just that value changed. `file_value` does this for a
key and a value as a person types them.
"""
