terraform {
  required_providers {
    proxmox = {
      source  = "telmate/proxmox"
      version = "3.0.2-rc07"
    }
  }
}

resource "proxmox_vm_qemu" "app" {
  name            = "app"
  target_node     = "pve1"
  clone           = "ubuntu-cloud"
  memory          = 2048
  scsihw          = "virtio-scsi-pci"
  ciuser          = "ubuntu"
  ipconfig0       = "ip=dhcp"
  clone_wait      = 0
  additional_wait = 0

  start_at_node_boot = true
  description        = "App"

  cpu {
    cores = 2
  }

  startup_shutdown {}

  disks {
    ide {
      ide2 {
        cloudinit {
          storage = "local-lvm"
        }
      }
    }
    scsi {
      scsi0 {
        disk {
          storage = "local-lvm"
          size    = "20G"
        }
      }
    }
  }

  network {
    id     = 0
    model  = "virtio"
    bridge = "vmbr0"
  }
}
