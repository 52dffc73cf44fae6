terraform {
  required_providers {
    proxmox = {
      source  = "bpg/proxmox"
      version = "0.111.1"
    }
  }
}

resource "proxmox_virtual_environment_vm" "legacy" {
  node_name = "pve1"
  name      = "legacy"
}

resource "proxmox_virtual_environment_vm" "desk" {
  node_name = "pve2"
  name      = "desk"
}

resource "proxmox_virtual_environment_vm" "cloud" {
  node_name = "pve1"
  name      = "cloud"
}

resource "proxmox_virtual_environment_container" "dns" {
  node_name = "pve1"
}
