apiVersion: v2
name: web
description: A tiny web server for the mergeops tutorial
version: 1.0.0
