import { readFileSync } from 'node:fs';
import { parsePlans } from '../../src/lint/inputs/parse-plans.ts';
import { recording } from './folders.ts';
import { lintMasked } from './masking.ts';
import { withShortcuts } from './plans.ts';

export const previewFile = (path: string) => readFileSync(recording('pulumi', path), 'utf8');

export const readPreview = async (text: string) => (await parsePlans(Buffer.from(text), 'preview'))[0];

/** A recorded `preview.json`, after `edit` has changed the last step. */
export function editedPreview(name: string, edit: (step, digest) => void) {
  const digest = JSON.parse(previewFile(`${name}/preview.json`));
  edit(digest.steps.at(-1), digest);
  return JSON.stringify(digest);
}

export async function lintPreview(text: string, version?: string) {
  const named = version ? [{ source: 'muhlba91/proxmoxve', version }] : [];
  return withShortcuts(lintMasked(await readPreview(text), { named }));
}

/** The `--diff` text of one VM's update. */
export const updateText = (properties: string, token = 'proxmoxve:index/vmLegacy:VmLegacy') => `
    ~ ${token}: (update)
        [id=100]
        [urn=urn:pulumi:dev::lab::${token}::vm]
${properties}
Resources:
    ~ 1 to update
`;
