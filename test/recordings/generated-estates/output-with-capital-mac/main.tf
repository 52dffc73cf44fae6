terraform {
  required_providers {
    proxmox = {
      source = "telmate/proxmox"
      version = "3.0.1-rc6"
    }
  }
}

provider "proxmox" {
}

resource "proxmox_vm_qemu" "web" {
  for_each    = local.web_guests
  name        = each.key
  vmid        = each.value.vmid
  target_node = each.value.target_node
  desc        = <<-EOT
    Managed by Terraform
    Owner: ops
  EOT
  vm_state    = "running"
  onboot      = lookup(each.value, "onboot", true)
  agent       = 0
  qemu_os     = "l26"
  bios        = each.value.bios
  cores       = each.value.cores
  sockets     = 2
  memory      = try(each.value.memory, 8192)

  disks {
    ide {
      ide2 {
        cdrom {
          iso = "local:iso/ubuntu-24.04.iso"
        }
      }
    }

    scsi {
      scsi0 {
        disk {
          storage    = "ceph"
          size       = "${each.value.scsi0_size_gb}G"
          format     = "raw"
          emulatessd = false
          iothread   = lookup(each.value, "scsi0_iothread", false)
        }
      }
    }
  }

  network {
    id      = 0
    model   = "e1000"
    bridge  = "vmbr1"
    tag     = 10
    macaddr = each.value.network_macaddr
  }

  serial {
    id   = 0
    type = "socket"
  }

  lifecycle {
    ignore_changes = [desc, network]
  }
}
