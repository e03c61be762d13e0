terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "name" {}

resource "aws_kms_key" "this" {
  description = "Encrypts ${var.name}"
}
