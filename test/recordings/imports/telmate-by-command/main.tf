terraform {
  required_providers {
    proxmox = {
      source  = "telmate/proxmox"
      version = "3.0.2-rc07"
    }
  }
}

resource "proxmox_vm_qemu" "legacy" {
  target_node = "pve1"
  name        = "legacy"
}

resource "proxmox_vm_qemu" "desk" {
  target_node = "pve2"
  name        = "desk"
}

resource "proxmox_vm_qemu" "cloud" {
  target_node = "pve1"
  name        = "cloud"
}

resource "proxmox_lxc" "dns" {
  target_node = "pve1"
}
