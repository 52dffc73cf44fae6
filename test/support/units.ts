import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { it } from 'vitest';
import { recording, scratchFolder } from './folders.ts';
import { installed, setEnv, terraform } from './programs.ts';

/** A test that needs the real Terragrunt. */
export const unitTest = it.skipIf(!installed('terragrunt') || !installed('terraform'));

const ESTATE = recording('upgrades', 'telmate-single-vm');
export const recorded = (name: string) => readFileSync(join(ESTATE, name), 'utf8');
export const GUEST_CONFIGS = join(ESTATE, 'pve');

/** The recorded module's requirement, and its guest with the memory and the name as inputs. */
export const [REQUIREMENT, GUEST] = recorded('main.tf')
  .replace('= 4096', '= var.memory')
  .replace('= "wiki"', '= var.name')
  .concat('\nvariable "memory" { type = number }\nvariable "name" { default = "wiki" }\n')
  .split(/provider "proxmox" \{[^}]*\}\n/);

export const LOCAL_STATE = `remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "\${get_terragrunt_dir()}.tfstate" }
}
`;

export const unitFile = (rest = 'inputs = { memory = 4096 }') =>
  `include "root" { path = find_in_parent_folders("root.hcl") }\nterraform { source = "../../modules//vm" }\n${rest}\n`;

/** A repository whose unit live/prod has the recorded guest, in live/prod.tfstate. */
export function repository(files: Record<string, string> = {}) {
  setEnv('TG_TF_PATH', 'terraform');
  return scratchFolder({
    '.git/HEAD': '',
    'modules/vm/main.tf': REQUIREMENT + GUEST,
    'live/root.hcl': LOCAL_STATE,
    'live/prod/terragrunt.hcl': unitFile(),
    'live/prod/.terraform.lock.hcl': recorded('.terraform.lock.hcl'),
    'live/prod.tfstate': recorded('terraform.tfstate'),
    ...files,
  });
}

export const terragrunt = (dir: string, ...args: string[]) =>
  terraform('terragrunt', dir, ['run', '--non-interactive', '--tf-forward-stdout', '--', ...args]);

export const textAt = (...path: string[]) => readFileSync(join(...path), 'utf8');

/** Every file but those of caches and journals. */
export const filesIn = (dir: string) =>
  Object.fromEntries(
    glob
      .sync('**', { cwd: dir, dot: true, ignore: ['**/.terragrunt-cache/**', '**/.tfpx/**'] })
      .map((path) => [path, textAt(dir, path)]),
  );
