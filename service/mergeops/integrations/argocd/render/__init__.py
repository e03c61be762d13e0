"""What Argo CD makes of an Application or an ApplicationSet."""
