import {
  to = proxmox_vm_qemu.legacy
  id = "pve1/qemu/320"
}

import {
  to = proxmox_vm_qemu.desk
  id = "pve2/qemu/321"
}

import {
  to = proxmox_vm_qemu.cloud
  id = "pve1/qemu/322"
}

import {
  to = proxmox_lxc.dns
  id = "pve1/lxc/330"
}
