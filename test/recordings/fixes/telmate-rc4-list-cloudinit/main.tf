terraform {
  required_providers {
    proxmox = {
      source  = "telmate/proxmox"
      version = "3.0.1-rc4"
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

  disk {
    slot    = "scsi0"
    storage = "local-lvm"
    size    = "20G"
  }

  disk {
    slot    = "ide2"
    type    = "cloudinit"
    storage = "local-lvm"
  }

  network {
    model  = "virtio"
    bridge = "vmbr0"
  }
}
