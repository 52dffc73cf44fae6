import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Scratch } from '../../files/scratch.ts';
import { type Configuration, loadConfiguration } from '../../hcl/configuration.ts';
import { isConfigurationFile } from '../../hcl/file-names.ts';
import { blocksIn, type Module } from '../../hcl/module.ts';
import { storedText } from '../../hcl/sources.ts';
import type { Item, SourceFile } from '../../hcl/syntax.ts';
import { attributeOf, blocksOf, nameOf } from '../../hcl/walk.ts';
import { splice } from '../../util/span.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import type { Program } from '../process.ts';
import { dataDirOf, pointerPathOf } from './settings.ts';

/** A pull or a push by a release that the project rules out would drop the fields that it does not know. */
const VERSION = 'required_version';
const KEPT_SETTINGS = ['backend', 'cloud', 'encryption', VERSION];

function reducedHcl({ text, body }: SourceFile, alsoKept: string[]): string {
  const written = ({ start, end }: Item): string => `${text.slice(start, end)}\n`;
  const storage = blocksOf(body, 'terraform').flatMap(({ items }) =>
    items.filter((item) => KEPT_SETTINGS.includes(nameOf(item))),
  );
  const others = alsoKept.flatMap((type) => blocksOf(body, type));
  return `${storage.map((item) => `terraform {\n${written(item)}}\n`).join('')}${others.map(written).join('')}`;
}

function reducedJson(file: SourceFile, alsoKept: string[]): string {
  const unwanted = file.body.items.flatMap((item) => {
    if (item.kind !== 'block' || item.type !== 'terraform') return alsoKept.includes(nameOf(item)) ? [] : [item];
    return item.items.filter((setting) => !KEPT_SETTINGS.includes(nameOf(setting)));
  });
  return storedText(
    file,
    splice(
      file.text,
      unwanted.map(({ start, end }) => ({ start, end, text: '' })),
    ),
  );
}

/** A called module's `required_version` binds as the root's does. */
function versionsRequiredBy(modules: readonly Module[]): string {
  return modules
    .flatMap((module) => blocksIn(module, 'terraform'))
    .flatMap(({ file, block }) => {
      const required = attributeOf(block, VERSION);
      return required ? `terraform {\n${file.text.slice(required.start, required.end)}\n}\n` : [];
    })
    .join('');
}

/** Writes the configuration's files into `standIn`, each cut down to what leads to the state. */
export function writeBackendOnly(
  scratch: Scratch,
  { root: module, modules }: Configuration,
  standIn: string,
  program: Program,
): void {
  // OpenTofu evaluates variables and locals in these blocks, and has its own place for a required version.
  const alsoKept = program.name === 'tofu' ? ['variable', 'locals', 'language'] : [];
  for (const file of module.files) {
    scratch.write(
      join(standIn, basename(file.path)),
      file.json ? reducedJson(file, alsoKept) : reducedHcl(file, alsoKept),
    );
  }
  scratch.write(join(standIn, 'tfpx-called-modules.tf'), versionsRequiredBy(modules.slice(1)));
}

/**
 * A stand-in for a root module that has only its backend and its `required_version`.
 * Pull and push then work whichever providers and modules the HCL or the lock file name, installed or not.
 */
export async function backendOnly(scratch: Scratch, dir: string, program: Program): Promise<string> {
  const configuration = await loadConfiguration(dir);
  const standIn = scratch.enter(dir);
  const left = [...readdirSync(standIn).filter(isConfigurationFile), LOCK_FILE, '.terraform', 'errored.tfstate'];
  for (const name of left) scratch.remove(join(standIn, name));
  writeBackendOnly(scratch, configuration, standIn, program);
  const [realData, data] = [dataDirOf(dir), join(standIn, '.terraform')];
  scratch.copy(pointerPathOf(realData), pointerPathOf(data));
  scratch.copy(join(realData, 'environment'), join(data, 'environment'));
  return standIn;
}
