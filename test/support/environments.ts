import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { recording, scratchFolder } from './folders.ts';

const ESTATE = recording('upgrades/telmate-two-templates');

export function addFiles(top: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), text);
  }
}

/** A recorded estate as two roots that share `modules/vm`: `prod` has the web servers, and `dev` the mail server. */
export function environments() {
  const top = scratchFolder({ '.git/HEAD': '' });
  for (const name of ['modules', 'pve']) cpSync(join(ESTATE, name), join(top, name), { recursive: true });
  const read = (name: string) => readFileSync(join(ESTATE, name), 'utf8');
  const [head, web, mail] = read('main.tf')
    .replaceAll('./modules', '../modules')
    .split(/^(?=module "web"|# Mail|output )/m);
  const state = JSON.parse(read('terraform.tfstate'));
  for (const [root, call, hcl] of [
    ['prod', 'module.web', web],
    ['dev', 'module.mail', mail],
  ]) {
    const resources = state.resources.filter(({ module }) => module.startsWith(call));
    addFiles(join(top, root), {
      'main.tf': head + hcl,
      '.terraform.lock.hcl': read('.terraform.lock.hcl'),
      'terraform.tfstate': JSON.stringify({ ...state, lineage: root, outputs: {}, resources }, null, 2),
    });
  }
  return top;
}

/** The text of every file but the backups. */
export function snapshot(top: string) {
  const paths = glob.sync('**', { cwd: top, dot: true, ignore: ['**/.tfpx/**'] });
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(top, path), 'utf8')]));
}
