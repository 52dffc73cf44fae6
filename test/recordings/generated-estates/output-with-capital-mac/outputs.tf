output "web_mac" {
  value = [for guest in values(proxmox_vm_qemu.web) : guest.network[0].macaddr]
}
