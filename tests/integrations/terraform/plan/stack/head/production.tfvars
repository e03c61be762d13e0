environment = "production"
disk_gb     = 200
teams = [
  "billing",
]
