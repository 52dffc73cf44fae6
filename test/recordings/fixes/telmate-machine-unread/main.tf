terraform {
  required_providers {
    proxmox = {
      source = "telmate/proxmox"
      version = "2.9.14"
    }
  }
}

resource "proxmox_vm_qemu" "guest" {
  name            = "vault"
  vmid            = 464
  target_node     = "pve1"
  clone           = "ubuntu-cloud"
  tags            = "dmz"
  qemu_os         = "l26"
  machine         = "q35"
  cores           = 1
  cpu             = "host"
  memory          = 2048
  os_type         = "cloud-init"
  ciuser          = "ops"
  searchdomain    = "lab.example.org"
  ipconfig0       = "ip=192.0.2.95/24,gw=192.0.2.1"
  ipconfig1       = "ip=198.51.100.12/24"
  sshkeys         = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0 ana@example.org\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample1 ben@example.org"
  clone_wait      = 0
  additional_wait = 0

  disk {
    slot    = 0
    type    = "scsi"
    storage = "local-lvm"
    size    = "32G"
    ssd     = 1
  }

  disk {
    slot    = 1
    type    = "sata"
    storage = "nfs"
    size    = "1024G"
    discard = "on"
    ssd     = 1
  }

  network {
    model   = "virtio"
    bridge  = "vmbr0"
    macaddr = "bc:24:11:28:92:ae"
  }

  network {
    model  = "virtio"
    bridge = "vmbr1"
    tag    = 10
  }

  vga {
    type   = "qxl"
    memory = 32
  }
}
