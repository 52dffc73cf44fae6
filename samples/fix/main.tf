terraform {
  required_providers {
    proxmox = {
      source  = "telmate/proxmox"
      version = "3.0.2-rc07"
    }
  }
}

variable "servers" {
  type = map(object({ memory = number, tags = string }))
}

resource "proxmox_vm_qemu" "server" {
  for_each = var.servers

  name        = each.key
  target_node = "pve1"
  clone       = "ubuntu-cloud"
  memory      = each.value.memory
  tags        = each.value.tags
  scsihw      = "virtio-scsi-pci"
  ciuser      = "ubuntu"
  ipconfig0   = "ip=dhcp"

  cpu {
    cores = 2
  }

  disk {
    slot    = "ide2"
    type    = "cloudinit"
    storage = "local-lvm"
  }

  disk {
    slot    = "scsi0"
    storage = "local-lvm"
    size    = "20G"
  }

  network {
    id     = 0
    model  = "virtio"
    bridge = "vmbr0"
  }
}
