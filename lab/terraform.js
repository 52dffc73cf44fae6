// How the lab starts Terraform, and where its providers come from.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastGlob from 'fast-glob';
import { inScratch, textsIn } from './files.js';
import { print, requirement } from './generator/hcl.js';
import { run } from './processes.js';

export const TERRAFORM = process.env.LAB_TF ?? 'terraform';
const PLUGIN_CACHE = fileURLToPath(new URL('../node_modules/.cache/lab-providers', import.meta.url));

/** The filesystem mirror. Undefined if the user has none with a Proxmox provider in it. */
function findMirror() {
  const named = process.env.LAB_PROVIDERS;
  if (named && !existsSync(named)) throw new Error(`LAB_PROVIDERS names ${named}, which does not exist.`);
  if (named) return resolve(named);
  const cwd = join(homedir(), '.terraform.d', 'plugins');
  return fastGlob.sync('*/*/proxmox', { cwd, onlyDirectories: true }).length > 0 ? cwd : undefined;
}

export const providerSource = () => findMirror() ?? 'the registry';

/** The user's environment without what could lead to a real cluster or alter a plan. Settings are written into `dir`. */
export function terraformEnv(dir) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(PM_|PROXMOX_|TF_(?!CLI_CONFIG_FILE$))/i.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    CHECKPOINT_DISABLE: '1',
    GOTRACEBACK: 'none',
    TF_IN_AUTOMATION: '1',
    TF_INPUT: '0',
  };
  const mirror = findMirror();
  if (!mirror) {
    // Every case starts without a lock file, and would download its provider again.
    mkdirSync(PLUGIN_CACHE, { recursive: true });
    return { ...env, TF_PLUGIN_CACHE_DIR: PLUGIN_CACHE, TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE: '1' };
  }
  const file = join(dir, 'cli.tfrc');
  writeFileSync(file, print({ provider_installation: { filesystem_mirror: { path: mirror } } }));
  return { ...env, TF_CLI_CONFIG_FILE: file };
}

/** The start of the errors that Terraform printed. */
export const errorIn = (output) => /Error: [\s\S]*/.exec(output)?.[0].trim().slice(0, 600);

/**
 * Of releases such as `bpg@0.82.0`, those that `init` cannot install, each with its error.
 * They are tried one by one, since Terraform cannot fill its plugin cache from two processes.
 */
export async function absentReleases(releases) {
  const absent = new Map();
  for (const release of new Set(releases)) {
    const [namespace, version] = release.split('@');
    const { code, output } = await inScratch((cwd) => {
      writeFileSync(join(cwd, 'main.tf'), print(requirement(`${namespace}/proxmox`, version)));
      return run(TERRAFORM, ['init', '-no-color'], { cwd, env: terraformEnv(cwd) });
    });
    if (code)
      absent.set(release, (errorIn(output) ?? output).split('\n\n').slice(0, 2).join('. ').replace(/\s+/g, ' '));
  }
  return absent;
}

/** The lab applies what it is given, and HCL outranks the environment that points at the simulator. */
export function assertStaysInLab(dir) {
  const outside = /(?:^|[{,])\s*"?(pm_api_url|endpoint|backend|cloud)"?\s*[=:"{]/m;
  const [, name] = outside.exec(textsIn(dir, /\.(tf|tofu)(\.json)?$/).join('\n')) ?? [];
  if (name)
    throw new Error(`${dir} sets ${name}, so an apply could reach a real cluster or state. Remove it in a copy.`);
}
