locals {
  web_guests = {
    web-1 = {
      name = "web-1"
      vmid = 200
      target_node = "pve2"
      bios = "seabios"
      cores = 1
      scsi0_size_gb = 80
      network_macaddr = "BC:24:11:75:C7:B2"
    }
    web-2 = {
      name = "web-2"
      vmid = 201
      target_node = "pve2"
      bios = "seabios"
      cores = 1
      scsi0_size_gb = 80
      network_macaddr = "BC:24:11:22:EA:F3"
    }
    web-3 = {
      name = "web-3"
      vmid = 202
      target_node = "pve2"
      bios = "seabios"
      cores = 1
      memory = 1024
      scsi0_size_gb = 80
      network_macaddr = "BC:24:11:76:14:D5"
    }
  }
}
