// Writes random cases, ready to be recorded.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { jsonText } from './files.js';
import { estateCase } from './generator/estates.js';
import { planCase } from './generator/plans.js';
import { seeded } from './generator/random.js';

export const KINDS = { plans: planCase, estates: estateCase };

/** The cases have the seeds `first`, `first + 1` and so on. Gives each one's folder, and the releases that it `needs`. */
export function generate(kind, root, first, count) {
  return Array.from({ length: count }, (_, index) => {
    const seed = first + index;
    const { release, needs, spec, labels, files } = KINDS[kind](seeded(seed));
    const dir = join(root, `${release.family}-${release.version}-${seed}`);
    const all = {
      ...files,
      'case.json': jsonText({ ...spec, seed }),
      ...(labels && { 'labels.json': jsonText(labels) }),
    };
    for (const [path, text] of Object.entries(all)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
    return { dir, needs: needs.map(({ family, version }) => `${family}@${version}`) };
  });
}
