"""HCL as a file format, which Terraform, its tfvars files and the tools around it share.

`parser` and `json_parser` turn text into the small tree in `syntax`, in which each value knows its line and its bytes.
That lets one value be traced or replaced without disturbing the rest of a file. `file_names` says what a file's name
means to Terraform. Nothing here evaluates an expression: `integrations/terraform/render` does that.
"""
