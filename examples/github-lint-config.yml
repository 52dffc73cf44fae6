# Lints the HCL of every pull request. It needs no credentials and no Terraform.
name: Lint HCL
on: pull_request

permissions:
  contents: read

jobs:
  lint-config:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/tfpx@REVISION
        with:
          command: lint-config
          # A pull request can add a plugin, which is code. Drop --no-plugins only if you trust all who can open one.
          options: --no-plugins
