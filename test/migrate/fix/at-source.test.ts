import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lintConfig } from '../../../src/api/index.ts';
import { scratchFolder } from '../../support/folders.ts';

const HCL = `variable "servers" {}

resource "proxmox_lxc" "server" {
  for_each    = var.servers
  target_node = "pve1"
  hostname    = each.key
  tags        = each.value.tags
}
`;
const VALUES = 'servers = {\n  db  = { tags = "db;prod" }\n  web = { tags = "web,prod" }\n}\n';

async function afterFix(hcl: string) {
  const dir = scratchFolder({ 'main.tf': hcl, 'terraform.tfvars': VALUES });
  const { findings } = await lintConfig({ paths: [dir], provider: ['telmate/proxmox@2.9.14'], fix: true });
  expect(readFileSync(join(dir, 'main.tf'), 'utf8')).toBe(hcl);
  return [readFileSync(join(dir, 'terraform.tfvars'), 'utf8'), findings.some(({ rule }) => rule === 'telmate/tags')];
}

test('lint-config --fix edits the entry that a value comes from', async () => {
  expect(await afterFix(HCL)).toEqual([VALUES.replace('web,prod', 'prod;web'), false]);
});

test('it leaves an entry that another argument reads too', async () => {
  expect(await afterFix(HCL.replace('hostname    = each.key', 'hookscript  = each.value.tags'))).toEqual([
    VALUES,
    true,
  ]);
});
