terraform {
  required_providers {
    proxmox = {
      source = "telmate/proxmox"
      version = "3.0.1-rc1"
    }
  }
}

resource "proxmox_vm_qemu" "guest" {
  name                    = "vault"
  vmid                    = 534
  target_node             = "pve2"
  pool                    = "prod"
  vm_state                = "stopped"
  startup                 = "order=1,up=30,down=60"
  agent                   = 1
  cores                   = 4
  sockets                 = 2
  numa                    = true
  memory                  = 4096
  hotplug                 = "network,disk,cpu,memory"
  os_type                 = "cloud-init"
  ciuser                  = "ops"
  nameserver              = "192.0.2.53 192.0.2.54"
  ipconfig0               = "ip=192.0.2.28/24,gw=192.0.2.1"
  clone_wait              = 0
  additional_wait         = 0
  iso                     = "local:iso/debian-12.iso"
  cloudinit_cdrom_storage = "local-zfs"

  disks {
    scsi {
      scsi0 {
        disk {
          storage    = "local-zfs"
          size       = 64
          emulatessd = true
          iothread   = true
        }
      }
    }
  }

  network {
    model    = "virtio"
    bridge   = "vmbr0"
    firewall = false
    queues   = 4
  }
}
