import { join } from 'node:path';
import { diagnose } from '../../src/api/index.ts';
import { scratchFolder } from './folders.ts';

/** An error as Terraform boxes it. */
export function boxed(summary: string, address?: string, detail = '') {
  const [type, name] =
    address
      ?.replace(/\[.*?\]/g, '')
      .split('.')
      .slice(-2) ?? [];
  const place = address
    ? [`  with ${address},`, `  on main.tf line 1, in resource "${type}" "${name}":`, '   1: resource {', '']
    : [];
  const lines = [`Error: ${summary}`, '', ...place, ...detail.split('\n')];
  return `╷\n${lines.map((line) => `│ ${line}\n`).join('')}╵\n`;
}

/** Diagnoses a log under a release such as `bpg@0.111.1`, beside some files. */
export function diagnosisOf(log: string | Buffer, release?: string, files: Record<string, string> = {}) {
  const folder = scratchFolder({ 'run.log': log, ...files });
  return diagnose({ log: join(folder, 'run.log'), provider: release ? [release] : [] });
}
