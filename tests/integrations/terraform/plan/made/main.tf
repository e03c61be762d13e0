variable "size" { default = 1 }
variable "token" {
  default   = "abc"
  sensitive = true
}
resource "terraform_data" "kept" {
  input = { size = var.size, note = var.token }
  lifecycle {
    precondition {
      condition     = var.size < 5
      error_message = "Too large."
    }
  }
}
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
resource "terraform_data" "setup" {
  input = "a"
  provisioner "local-exec" { command = "true" }
}
