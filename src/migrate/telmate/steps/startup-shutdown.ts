import { attributeOf, blocksOf, insert, take } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, mapResults, optionPiecesOf, templateText, type Piece } from '../../../hcl/edit/source-text.ts';
import { optionNames } from '../../../providers/fields.ts';
import { STARTUP_OPTIONS } from '../../../providers/telmate/device-fields.ts';
import { TELMATE } from '../../../providers/telmate/releases.ts';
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

/** A refresh always writes this block, so HCL without it never has an empty plan. */
export const startupShutdown: Step = {
  id: 'telmate/startup-shutdown',
  since: TELMATE.hasStartupBlock.from,
  converts: ['startup', 'startup_shutdown'],
  migrate({ block, renames }) {
    if (blocksOf(block, 'startup_shutdown').length > 0) return;
    const startup = attributeOf(block, 'startup');
    const settings = new DraftBlock('startup_shutdown', startup ? settingsOf(startup.text) : []);
    insert(block, settings, startup ?? blocksOf(block, 'cpu')[0]);
    if (startup) {
      settings.above.push(...take(block, startup).above);
      settings.opening = startup.after;
    }
    renames.set('startup', {
      refusal: 'Refer to startup_shutdown[0].order, .startup_delay or .shutdown_timeout.',
      ignore: '@.startup_shutdown',
    });
  },
};
