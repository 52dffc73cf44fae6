import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { requireProgram } from '../../src/terraform/program.ts';
import { scratchFolder } from '../support/folders.ts';
import { setEnv } from '../support/programs.ts';

const TOFU_LOCK = { '.terraform.lock.hcl': 'provider "registry.opentofu.org/bpg/proxmox" {}' };

function choose(names: string[], files = {}, override?: string) {
  const bin = scratchFolder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(bin, name), 0o755);
  setEnv('PATH', bin);
  setEnv('TFPX_TERRAFORM', override);
  return requireProgram(scratchFolder(files), 'test').name;
}

it("follows the override, then the folder's signs, then what is installed", () => {
  expect(choose(['terraform', 'tofu'])).toBe('terraform');
  expect(choose(['tofu'])).toBe('tofu');
  expect(choose(['terraform', 'tofu'], TOFU_LOCK)).toBe('tofu');
  expect(choose(['terraform', 'tofu'], TOFU_LOCK, 'terraform')).toBe('terraform');
});

it("never puts Terraform in OpenTofu's place, or another program in the override's", () => {
  expect(() => choose(['terraform'], TOFU_LOCK)).toThrow(/tofu is needed/);
  expect(() => choose(['terraform'], {}, 'tofu')).toThrow(/TFPX_TERRAFORM names tofu/);
});
