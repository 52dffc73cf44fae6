import { attributeOf, blocksOf, insert, take } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, mapResults, optionPiecesOf, templateText, type Piece } from '../../../hcl/edit/source-text.ts';
import { optionNames } from '../../../providers/fields.ts';
import { STARTUP_OPTIONS } from '../../../providers/telmate/device-fields.ts';
import { TELMATE } from '../../../providers/telmate/releases.ts';
import { parseOptions } from '../../../pve/options.ts';
import { stringIn } from '../../../util/json.ts';
import type { Rename } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';

const UNSET = '-1';

function optionIn(text: string, key: string): string {
  const options = text === 'null' ? new Map<string, Piece[]>() : optionPiecesOf(text);
  if (!options) return `try(regex("${key}=(\\\\d+)", ${argument(text)})[0], ${UNSET})`;
  return templateText(options.get(key) ?? [UNSET])
    .replace(/^"(-?\d+)"$/, '$1')
    .replace('"any"', UNSET);
}

function settingsOf(text: string): DraftAttribute[] {
  const unset = mapResults(text, () => UNSET);
  return Object.entries(optionNames(STARTUP_OPTIONS))
    .map(
      ([name, key]) =>
        new DraftAttribute(
          name,
          mapResults(text, (result) => optionIn(result, key)),
        ),
    )
    .filter((setting) => setting.text !== unset);
}

/** Has references put the string together again, from a block whose attributes `names` gives the options of. */
export function startupRename(resource: ResourceDraft, type: string, names: Record<string, string>): Rename {
  const values = resource.sites.map((site) => site.instance?.stored.attributes.startup ?? site.value('startup'));
  const [first = '', ...others] = values.map((value) => Object.keys(parseOptions(stringIn(value) ?? '')).join());
  const paths = new Map(Object.entries(names).map(([name, key]) => [key, `@.${type}[0].${name}`]));
  const keys = first.split(',');
  const isAlike = others.every((other) => other === first) && keys.every((key) => paths.has(key));
  const ifSet = [...paths].map(([key, path]) => `try(${path} >= 0 ? "${key}=\${${path}}" : "", "")`);
  const read = isAlike
    ? `"${keys.map((key) => `${key}=\${${paths.get(key)}}`).join()}"`
    : `join(",", compact([${ifSet.join(', ')}]))`;
  return { read, ignore: `@.${type}` };
}

/** A refresh always writes this block, so HCL without it never has an empty plan. */
export const startupShutdown: Step = {
  id: 'telmate/startup-shutdown',
  since: TELMATE.hasStartupBlock.from,
  converts: ['startup', 'startup_shutdown'],
  migrate(vm) {
    const { block, renames } = vm;
    if (blocksOf(block, 'startup_shutdown').length > 0) return;
    renames.set('startup', startupRename(vm, 'startup_shutdown', optionNames(STARTUP_OPTIONS)));
    const startup = attributeOf(block, 'startup');
    const settings = new DraftBlock('startup_shutdown', startup ? settingsOf(startup.text) : []);
    insert(block, settings, startup ?? blocksOf(block, 'cpu')[0]);
    if (startup) {
      settings.above.push(...take(block, startup).above);
      settings.opening = startup.after;
    }
  },
};
