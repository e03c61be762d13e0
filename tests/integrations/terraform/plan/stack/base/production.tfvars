environment = "production"
disk_gb     = 100
teams = [
  "billing",
  "shipping",
]
