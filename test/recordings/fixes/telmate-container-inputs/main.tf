terraform {
  required_providers {
    proxmox = {
      source  = "telmate/proxmox"
      version = "2.9.14"
    }
  }
}

variable "roles" {
  default = { dns = ["Infra", "dns"], ntp = ["time", "infra"] }
}

resource "proxmox_lxc" "ct" {
  for_each = var.roles

  hostname     = each.key
  target_node  = "pve1"
  vmid         = 200 + index(keys(var.roles), each.key)
  ostemplate   = "local:vztmpl/debian-12-standard_12.7-1_amd64.tar.zst"
  unprivileged = true
  description  = "The ${each.key} server"
  tags         = join(",", each.value)

  rootfs {
    storage = "local-lvm"
    size    = "8G"
  }

  network {
    name   = "eth0"
    bridge = "vmbr0"
    ip     = "dhcp"
  }
}
