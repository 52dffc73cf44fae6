# __generated__ by Terraform
# Please review these resources and move them into your main configuration files.

# __generated__ by Terraform from "pve1/lxc/330"
resource "proxmox_lxc" "dns" {
  arch                 = "amd64"
  bwlimit              = 0
  clone                = null
  clone_storage        = null
  cmode                = null
  console              = true
  cores                = 2
  cpulimit             = 0
  cpuunits             = 1024
  description          = null
  force                = false
  full                 = null
  hagroup              = null
  hastate              = null
  hookscript           = null
  hostname             = "dns"
  ignore_unpack_errors = false
  lock                 = null
  memory               = 1024
  nameserver           = null
  onboot               = false
  ostemplate           = null
  ostype               = "debian"
  password             = null # sensitive
  pool                 = null
  protection           = false
  restore              = false
  searchdomain         = null
  ssh_public_keys      = null
  start                = null
  startup              = null
  swap                 = 512
  tags                 = null
  target_node          = null
  template             = false
  tty                  = 2
  unique               = false
  unprivileged         = true
  vmid                 = 330
  rootfs {
    acl       = false
    quota     = false
    replicate = false
    ro        = false
    shared    = false
    size      = "8G"
    storage   = ""
  }
}

# __generated__ by Terraform
resource "proxmox_vm_qemu" "legacy" {
  additional_wait             = null
  agent                       = 1
  agent_timeout               = null
  args                        = null
  automatic_reboot            = null
  automatic_reboot_severity   = null
  balloon                     = null
  bios                        = "seabios"
  boot                        = "order=scsi0;ide2;net0"
  bootdisk                    = null
  ci_wait                     = null
  cicustom                    = null
  cipassword                  = null # sensitive
  ciupgrade                   = null
  ciuser                      = null
  clone                       = null
  clone_id                    = null
  clone_wait                  = null
  define_connection_info      = false
  description                 = null
  force_create                = false
  force_recreate_on_change_of = null
  full_clone                  = false
  hagroup                     = null
  hastate                     = null
  hotplug                     = "network,disk,usb"
  ipconfig0                   = null
  ipconfig1                   = null
  ipconfig10                  = null
  ipconfig11                  = null
  ipconfig12                  = null
  ipconfig13                  = null
  ipconfig14                  = null
  ipconfig15                  = null
  ipconfig2                   = null
  ipconfig3                   = null
  ipconfig4                   = null
  ipconfig5                   = null
  ipconfig6                   = null
  ipconfig7                   = null
  ipconfig8                   = null
  ipconfig9                   = null
  kvm                         = true
  machine                     = null
  memory                      = 2048
  name                        = "legacy"
  nameserver                  = null
  os_network_config           = null
  os_type                     = null
  pool                        = null
  protection                  = false
  pxe                         = null
  qemu_os                     = "l26"
  scsihw                      = "virtio-scsi-single"
  searchdomain                = null
  skip_ipv4                   = null
  skip_ipv6                   = null
  ssh_forward_ip              = null
  ssh_private_key             = null # sensitive
  ssh_user                    = null
  sshkeys                     = null
  start_at_node_boot          = false
  tablet                      = true
  tags                        = "prod;web"
  target_node                 = null
  target_nodes                = ["pve1"]
  vm_state                    = "running"
  vmid                        = 320
  cpu {
    affinity = null
    cores    = 2
    limit    = 0
    numa     = false
    sockets  = 1
    type     = "x86-64-v2-AES"
    units    = 0
    vcores   = 0
  }
  disks {
    ide {
      ide2 {
        ignore = false
        cdrom {
          iso         = "local:iso/debian-12.iso"
          passthrough = false
        }
      }
    }
    scsi {
      scsi0 {
        ignore = false
        disk {
          asyncio              = null
          backup               = true
          cache                = null
          discard              = false
          emulatessd           = false
          format               = "raw"
          iops_r_burst         = 0
          iops_r_burst_length  = 0
          iops_r_concurrent    = 0
          iops_wr_burst        = 0
          iops_wr_burst_length = 0
          iops_wr_concurrent   = 0
          iothread             = true
          mbps_r_burst         = 0
          mbps_r_concurrent    = 0
          mbps_wr_burst        = 0
          mbps_wr_concurrent   = 0
          readonly             = false
          replicate            = true
          serial               = null
          size                 = "32G"
          storage              = "local-lvm"
          wwn                  = null
        }
      }
      scsi1 {
        ignore = false
        disk {
          asyncio              = null
          backup               = true
          cache                = null
          discard              = true
          emulatessd           = false
          format               = "raw"
          iops_r_burst         = 0
          iops_r_burst_length  = 0
          iops_r_concurrent    = 0
          iops_wr_burst        = 0
          iops_wr_burst_length = 0
          iops_wr_concurrent   = 0
          iothread             = false
          mbps_r_burst         = 0
          mbps_r_concurrent    = 0
          mbps_wr_burst        = 0
          mbps_wr_concurrent   = 0
          readonly             = false
          replicate            = true
          serial               = null
          size                 = "50G"
          storage              = "local-zfs"
          wwn                  = null
        }
      }
    }
  }
  network {
    bridge    = "vmbr0"
    firewall  = true
    id        = 0
    link_down = false
    macaddr   = "bc:24:11:01:40:00"
    model     = "virtio"
    mtu       = 0
    queues    = 0
    rate      = 0
    tag       = 0
  }
  smbios {
    family       = null
    manufacturer = null
    product      = null
    serial       = null
    sku          = null
    uuid         = "00000000-0000-4000-8000-000000000320"
    version      = null
  }
  startup_shutdown {
    order            = -1
    shutdown_timeout = -1
    startup_delay    = -1
  }
}

# __generated__ by Terraform
resource "proxmox_vm_qemu" "cloud" {
  additional_wait             = null
  agent                       = null
  agent_timeout               = null
  args                        = null
  automatic_reboot            = null
  automatic_reboot_severity   = null
  balloon                     = null
  bios                        = "seabios"
  boot                        = "order=scsi0"
  bootdisk                    = null
  ci_wait                     = null
  cicustom                    = null
  cipassword                  = null # sensitive
  ciupgrade                   = null
  ciuser                      = "ops"
  clone                       = null
  clone_id                    = null
  clone_wait                  = null
  define_connection_info      = false
  description                 = null
  force_create                = false
  force_recreate_on_change_of = null
  full_clone                  = false
  hagroup                     = null
  hastate                     = null
  hotplug                     = "network,disk,usb"
  ipconfig0                   = "ip=192.0.2.22/24,gw=192.0.2.1"
  ipconfig1                   = null
  ipconfig10                  = null
  ipconfig11                  = null
  ipconfig12                  = null
  ipconfig13                  = null
  ipconfig14                  = null
  ipconfig15                  = null
  ipconfig2                   = null
  ipconfig3                   = null
  ipconfig4                   = null
  ipconfig5                   = null
  ipconfig6                   = null
  ipconfig7                   = null
  ipconfig8                   = null
  ipconfig9                   = null
  kvm                         = true
  machine                     = null
  memory                      = 2048
  name                        = "cloud"
  nameserver                  = null
  os_network_config           = null
  os_type                     = null
  pool                        = null
  protection                  = false
  pxe                         = null
  qemu_os                     = "l26"
  scsihw                      = "virtio-scsi-pci"
  searchdomain                = null
  skip_ipv4                   = null
  skip_ipv6                   = null
  ssh_forward_ip              = null
  ssh_private_key             = null # sensitive
  ssh_user                    = null
  sshkeys                     = null
  start_at_node_boot          = false
  tablet                      = true
  tags                        = null
  target_node                 = null
  target_nodes                = ["pve1"]
  vm_state                    = "running"
  vmid                        = 322
  cpu {
    affinity = null
    cores    = 2
    limit    = 0
    numa     = false
    sockets  = 1
    type     = "host"
    units    = 0
    vcores   = 0
  }
  disks {
    ide {
      ide2 {
        ignore = false
        cloudinit {
          storage = "local-lvm"
        }
      }
    }
    scsi {
      scsi0 {
        ignore = false
        disk {
          asyncio              = null
          backup               = true
          cache                = null
          discard              = false
          emulatessd           = false
          format               = "raw"
          iops_r_burst         = 0
          iops_r_burst_length  = 0
          iops_r_concurrent    = 0
          iops_wr_burst        = 0
          iops_wr_burst_length = 0
          iops_wr_concurrent   = 0
          iothread             = false
          mbps_r_burst         = 0
          mbps_r_concurrent    = 0
          mbps_wr_burst        = 0
          mbps_wr_concurrent   = 0
          readonly             = false
          replicate            = true
          serial               = null
          size                 = "20G"
          storage              = "local-lvm"
          wwn                  = null
        }
      }
    }
  }
  network {
    bridge    = "vmbr0"
    firewall  = false
    id        = 0
    link_down = false
    macaddr   = "bc:24:11:01:42:00"
    model     = "virtio"
    mtu       = 0
    queues    = 0
    rate      = 0
    tag       = 0
  }
  serial {
    id   = 0
    type = "socket"
  }
  smbios {
    family       = null
    manufacturer = null
    product      = null
    serial       = null
    sku          = null
    uuid         = "00000000-0000-4000-8000-000000000322"
    version      = null
  }
  startup_shutdown {
    order            = -1
    shutdown_timeout = -1
    startup_delay    = -1
  }
}

# __generated__ by Terraform
resource "proxmox_vm_qemu" "desk" {
  additional_wait             = null
  agent                       = null
  agent_timeout               = null
  args                        = null
  automatic_reboot            = null
  automatic_reboot_severity   = null
  balloon                     = null
  bios                        = "ovmf"
  boot                        = "order=sata0"
  bootdisk                    = null
  ci_wait                     = null
  cicustom                    = null
  cipassword                  = null # sensitive
  ciupgrade                   = null
  ciuser                      = null
  clone                       = null
  clone_id                    = null
  clone_wait                  = null
  define_connection_info      = false
  description                 = null
  force_create                = false
  force_recreate_on_change_of = null
  full_clone                  = false
  hagroup                     = null
  hastate                     = null
  hotplug                     = "network,disk,usb"
  ipconfig0                   = null
  ipconfig1                   = null
  ipconfig10                  = null
  ipconfig11                  = null
  ipconfig12                  = null
  ipconfig13                  = null
  ipconfig14                  = null
  ipconfig15                  = null
  ipconfig2                   = null
  ipconfig3                   = null
  ipconfig4                   = null
  ipconfig5                   = null
  ipconfig6                   = null
  ipconfig7                   = null
  ipconfig8                   = null
  ipconfig9                   = null
  kvm                         = true
  machine                     = "pc-q35-8.1"
  memory                      = 8192
  name                        = "desk"
  nameserver                  = null
  os_network_config           = null
  os_type                     = null
  pool                        = "prod"
  protection                  = false
  pxe                         = null
  qemu_os                     = "win11"
  scsihw                      = "lsi"
  searchdomain                = null
  skip_ipv4                   = null
  skip_ipv6                   = null
  ssh_forward_ip              = null
  ssh_private_key             = null # sensitive
  ssh_user                    = null
  sshkeys                     = null
  start_at_node_boot          = true
  tablet                      = true
  tags                        = null
  target_node                 = null
  target_nodes                = ["pve2"]
  vm_state                    = "running"
  vmid                        = 321
  cpu {
    affinity = null
    cores    = 4
    limit    = 0
    numa     = false
    sockets  = 1
    type     = "host"
    units    = 0
    vcores   = 0
  }
  disks {
    sata {
      sata0 {
        ignore = false
        disk {
          asyncio              = null
          backup               = true
          cache                = null
          discard              = false
          emulatessd           = false
          format               = "raw"
          iops_r_burst         = 0
          iops_r_burst_length  = 0
          iops_r_concurrent    = 0
          iops_wr_burst        = 0
          iops_wr_burst_length = 0
          iops_wr_concurrent   = 0
          mbps_r_burst         = 0
          mbps_r_concurrent    = 0
          mbps_wr_burst        = 0
          mbps_wr_concurrent   = 0
          replicate            = true
          serial               = null
          size                 = "64G"
          storage              = "local-lvm"
          wwn                  = null
        }
      }
    }
  }
  network {
    bridge    = "vmbr0"
    firewall  = false
    id        = 0
    link_down = false
    macaddr   = "bc:24:11:01:41:00"
    model     = "e1000"
    mtu       = 0
    queues    = 0
    rate      = 0
    tag       = 20
  }
  smbios {
    family       = null
    manufacturer = null
    product      = null
    serial       = null
    sku          = null
    uuid         = "00000000-0000-4000-8000-000000000321"
    version      = null
  }
  startup_shutdown {
    order            = -1
    shutdown_timeout = -1
    startup_delay    = -1
  }
}
