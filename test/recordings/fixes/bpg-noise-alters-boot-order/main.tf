terraform {
  required_providers {
    proxmox = {
      source = "bpg/proxmox"
      version = "0.111.1"
    }
  }
}

resource "proxmox_virtual_environment_vm" "guest" {
  name                = "build"
  node_name           = "pve1"
  vm_id               = 261
  description         = <<-EOT
    Managed by Terraform
    Owner: ops
  EOT
  tags                = ["Linux"]
  reboot_after_update = true
  bios                = "seabios"
  boot_order          = ["sata0"]

  agent {
    enabled = true
  }

  operating_system {
    type = "l26"
  }

  cpu {
    cores = 1
  }

  memory {
    dedicated = 4096
    floating  = 512
  }

  cdrom {
    enabled   = true
    file_id   = "local:iso/ubuntu-24.04.iso"
    interface = "ide2"
  }

  disk {
    interface    = "sata0"
    datastore_id = "local-lvm"
    size         = 20
    ssd          = false
  }

  network_device {
    bridge      = "vmbr0"
    model       = "virtio"
    vlan_id     = 10
    mac_address = "BC:24:11:28:D6:C4"
  }

  initialization {
    datastore_id = "local-lvm"
    interface    = "ide3"

    dns {
      domain = "lab.example.org"
    }

    ip_config {
      ipv4 {
        address = "192.0.2.66/24"
        gateway = "192.0.2.1"
      }
    }

    user_account {
      password = "example-password"
      keys     = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0 ana@example.org\n", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample1 ben@example.org\n"]
    }
  }
}
