apiVersion: v2
name: mergeops
description: A GitHub App for teams that keep their infrastructure in git
type: application
version: 0.1.0
appVersion: "0.1.0"
