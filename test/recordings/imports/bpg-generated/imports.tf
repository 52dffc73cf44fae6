import {
  to = proxmox_virtual_environment_vm.legacy
  id = "pve1/320"
}

import {
  to = proxmox_virtual_environment_vm.desk
  id = "pve2/321"
}

import {
  to = proxmox_virtual_environment_vm.cloud
  id = "pve1/322"
}

import {
  to = proxmox_virtual_environment_container.dns
  id = "pve1/330"
}
