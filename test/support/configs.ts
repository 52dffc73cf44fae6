import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { lintConfig } from '../../src/lint/config/lint-config.ts';
import { recording, scratchCopy, scratchFolder } from './folders.ts';

/** A state of version 4 that holds one instance of each `[type, name, attributes]`. */
export const stateWith = (...resources: [string, string, object][]) =>
  JSON.stringify({
    version: 4,
    terraform_version: '1.11.4',
    serial: 1,
    lineage: 'test',
    outputs: {},
    resources: resources.map(([type, name, attributes]) => ({
      mode: 'managed',
      type,
      name,
      provider: `provider["registry.terraform.io/${type.includes('virtual') ? 'bpg' : 'telmate'}/proxmox"]`,
      instances: [{ schema_version: 0, attributes }],
    })),
  });

/** Lints one main.tf under a release such as `bpg@0.111.1`. `fixed` is that file after `--fix`. */
export async function lintHcl(hcl: string, release?: string, { state }: { state?: string } = {}) {
  const folder = scratchFolder({ 'main.tf': hcl, ...(state && { 'terraform.tfstate': state }) });
  const [source, version] = release?.split('@') ?? [];
  const { report, fixedFiles } = await lintConfig([folder], { named: release ? [{ source, version }] : [], env: {} });
  return { findings: report.findings, fixed: fixedFiles()[0]?.after ?? hcl };
}

/** Lints a case of `recordings/plans` as its user has it: without the configuration that was applied before. */
export async function lintConfigCase(name: string) {
  const folder = scratchCopy(recording('plans', name));
  rmSync(join(folder, 'before'), { recursive: true, force: true });
  return (await lintConfig([folder], { env: {} })).report;
}
