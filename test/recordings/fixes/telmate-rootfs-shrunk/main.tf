terraform {
  required_providers {
    proxmox = {
      source = "telmate/proxmox"
      version = "3.0.1-rc1"
    }
  }
}

resource "proxmox_lxc" "guest" {
  hostname        = "build"
  vmid            = 848
  target_node     = "pve1"
  ostemplate      = "local:vztmpl/debian-12-standard_12.7-1_amd64.tar.zst"
  unprivileged    = true
  startup         = "order=1,up=30,down=60"
  cores           = 4
  memory          = 4096
  swap            = 1024
  ssh_public_keys = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0 ana@example.org"
  searchdomain    = "lab.example.org"

  rootfs {
    storage = "local-lvm"
    size    = "6G"
  }

  mountpoint {
    key     = "0"
    slot    = 0
    mp      = "/srv/data0"
    storage = "local-lvm"
    size    = "10G"
  }

  network {
    name     = "eth0"
    bridge   = "vmbr0"
    ip       = "dhcp"
    firewall = true
    hwaddr   = "BC:24:11:91:2E:2B"
  }
}
