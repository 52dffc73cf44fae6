terraform {
  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "3.1.0"
    }
  }
}

resource "random_string" "suffix" {
  length  = 6
  special = false
  number  = false
}

output "has_digits" {
  value = random_string.suffix.number
}
