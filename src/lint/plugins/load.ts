import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { noteInput } from '../../files/read.ts';
import { importModule } from '../../host.ts';
import { messageOf } from '../../util/errors.ts';
import type { PluginEntry } from '../policy/config-file.ts';
import { errorAt } from '../policy/policy.ts';
import { rulesOfPlugin, type LoadedRule } from './validate.ts';

function notFound({ name, location }: PluginEntry): string {
  if (name.startsWith('.') || isAbsolute(name)) return 'There is no such file. A path starts at the config file.';
  return existsSync(join(dirname(location.file), name))
    ? `To name a file and not a package, write "./${name}".`
    : 'No such package is installed.';
}

/** The one place that runs a user's code. Node keeps the module, so each file runs once in a process. */
async function loadModule(entry: PluginEntry): Promise<{ file: string; exported: unknown }> {
  const { name, location } = entry;
  let file: string | undefined;
  try {
    file = relative('.', createRequire(resolve(location.file)).resolve(name));
    noteInput(statSync(file, { bigint: true }));
    return { file, exported: await importModule(pathToFileURL(file).href) };
  } catch (error) {
    const isMissing = !file && (error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND';
    const hint = error instanceof SyntaxError ? `. To find the line, run: node ${file}` : '';
    throw errorAt(location, `Cannot load the plugin ${name}: ${isMissing ? notFound(entry) : messageOf(error) + hint}`);
  }
}

/** The rules of some plugins, by id. */
export async function loadPlugins(entries: readonly PluginEntry[]): Promise<LoadedRule[]> {
  const rules = new Map<string, LoadedRule>();
  for (const entry of entries) {
    const { file, exported } = await loadModule(entry);
    for (const rule of rulesOfPlugin(exported, file)) {
      const earlier = rules.get(rule.id);
      if (earlier)
        throw errorAt(entry.location, `The rule ${rule.id} is defined twice: in ${earlier.file} and in ${file}.`);
      rules.set(rule.id, rule);
    }
  }
  return [...rules.values()].sort((one, other) => (one.id < other.id ? -1 : 1));
}
