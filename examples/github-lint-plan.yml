# Lints the plan of every pull request, and sends the findings to a comment and to code scanning.
name: Lint plan
on: pull_request

permissions:
  # The SARIF upload needs it in a private repository.
  actions: read
  contents: read
  pull-requests: write
  security-events: write

jobs:
  lint-plan:
    # The runner must reach the cluster, and have Node 20.19 or later and the gh command.
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - uses: hashicorp/setup-terraform@v3
        with:
          # The wrapper copies the plan, secrets included, into a step output.
          terraform_wrapper: false
      - name: Plan
        env:
          PM_API_TOKEN_ID: ${{ secrets.PM_API_TOKEN_ID }}
          PM_API_TOKEN_SECRET: ${{ secrets.PM_API_TOKEN_SECRET }}
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - uses: OWNER/tfpx@REVISION
        with:
          paths: plan.json
          # A pull request can add a plugin, which is code. Drop --no-plugins only if you trust all who can open one.
          options: |
            --no-plugins
            --format=markdown=tfpx.md
            --format=sarif=tfpx.sarif
      - name: Comment
        if: ${{ !cancelled() && hashFiles('tfpx.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: gh pr comment "$PULL_REQUEST" --body-file tfpx.md
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('tfpx.sarif') != '' }}
        with:
          sarif_file: tfpx.sarif
