terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region                     = "eu-west-1"
  s3_use_path_style          = true
  skip_metadata_api_check    = true
  skip_requesting_account_id = true
}

variable "environment" {}
variable "teams" {}
variable "disk_gb" {}

# The pipeline sets these three.
variable "office" {}
variable "api_token" { sensitive = true }
variable "partner" { sensitive = true }

locals {
  prefix = "shop-${var.environment}"
}

resource "aws_security_group" "web" {
  name = "${local.prefix}-web"

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = [var.office]
  }
}

resource "aws_dynamodb_table" "orders" {
  name         = "${local.prefix}-orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_s3_bucket" "invoices" {
  bucket = "${local.prefix}-invoices"
}

resource "aws_s3_bucket_versioning" "invoices" {
  bucket = aws_s3_bucket.invoices.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_ebs_volume" "search" {
  availability_zone = "eu-west-1a"
  size              = var.disk_gb
  encrypted         = true
}

resource "aws_ecr_repository" "web" {
  name = "${local.prefix}-web"
}

resource "aws_cloudwatch_log_group" "old_name" {
  name              = "/${local.prefix}/web"
  retention_in_days = 30
}

resource "aws_ssm_parameter" "token" {
  name  = "/${local.prefix}/token"
  type  = "SecureString"
  value = var.api_token
}

resource "aws_iam_policy" "web" {
  name = "${local.prefix}-web"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["s3:GetObject"]
      Resource = "${aws_s3_bucket.invoices.arn}/*"
    }]
  })
}

module "key" {
  source   = "./modules/key"
  for_each = toset(var.teams)
  name     = "${local.prefix}-${each.key}"
}
