- id: tfpx
  name: tfpx lint-config
  description: Find false diffs and hazards in the HCL of Proxmox guests.
  entry: tfpx lint-config
  language: node
  files: (\.(tf|tofu|tfvars)(\.json)?|(^|/)(\.terraform\.lock|terragrunt)\.hcl)$
  exclude: (^|/)\.(terraform|terragrunt-cache)/
  # Each file stands for its whole module, which parallel runs would report more than once.
  require_serial: true
