terraform {
  required_providers {
    proxmox = {
      source = "bpg/proxmox"
      version = "0.111.1"
    }
  }
}

resource "proxmox_virtual_environment_vm" "guest" {
  name                = "web"
  node_name           = "pve1"
  vm_id               = 791
  started             = false
  on_boot             = true
  migrate             = true
  protection          = true
  reboot_after_update = false
  scsi_hardware       = "virtio-scsi-pci"
  tablet_device       = true
  boot_order          = ["scsi0"]

  clone {
    vm_id = 9000
  }

  agent {
    enabled = true
  }

  cpu {
    cores = 2
    type  = "kvm64"
  }

  memory {
    dedicated = 2048
  }

  disk {
    interface    = "virtio0"
    datastore_id = "ceph"
    size         = 50
    cache        = "writeback"
  }

  disk {
    interface    = "scsi0"
    datastore_id = "local-lvm"
    size         = 20
    cache        = "none"
    discard      = "on"
    ssd          = true
  }

  network_device {
    bridge   = "vmbr0"
    model    = "virtio"
    firewall = true
  }

  initialization {
    datastore_id = "local-lvm"

    dns {
      servers = ["192.0.2.53", "192.0.2.54"]
    }

    ip_config {
      ipv4 {
        address = "192.0.2.80/24"
        gateway = "192.0.2.1"
      }
    }

    user_account {
      username = "ubuntu"
      keys     = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0 ana@example.org\n", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample1 ben@example.org\n"]
    }
  }

  serial_device {
  }
}
