environment = "staging"
disk_gb     = 10
teams       = ["billing"]
