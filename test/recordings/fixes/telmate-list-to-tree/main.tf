terraform {
  required_providers {
    proxmox = {
      source = "telmate/proxmox"
      version = "3.0.2-rc07"
    }
  }
}

resource "proxmox_vm_qemu" "guest" {
  name               = "build"
  target_node        = "pve1"
  clone              = "windows-uefi"
  tags               = "k3s,terraform"
  vm_state           = "stopped"
  start_at_node_boot = true
  qemu_os            = "win11"
  bios               = "ovmf"
  machine            = "pc-q35-7.2"
  memory             = 8192
  hotplug            = "0"
  bootdisk           = "scsi0"
  clone_wait         = 0
  additional_wait    = 0

  cpu {
    cores = 4
    type  = "x86-64-v2-AES"
  }

  disks {
    scsi {
      scsi0 {
        disk {
          storage    = "local-zfs"
          size       = "80G"
          discard    = true
          emulatessd = false
        }
      }

      scsi1 {
        disk {
          storage  = "nfs"
          size     = "1024G"
          format   = "qcow2"
          iothread = true
        }
      }
    }
  }

  efidisk {
    storage           = "local-zfs"
    efitype           = "4m"
    pre_enrolled_keys = true
  }

  tpm_state {
    storage = "local-zfs"
  }

  network {
    id      = 0
    model   = "virtio"
    bridge  = "vmbr0"
    macaddr = "BC:24:11:A0:70:49"
  }

  vga {
    type   = "qxl"
    memory = 32
  }

  serial {
    id   = 0
    type = "socket"
  }
}
