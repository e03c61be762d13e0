"""Rules for Terraform resources. A value that only a run could tell never breaks one."""
