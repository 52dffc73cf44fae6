import type { Step } from '../../engine/route.ts';
import { convertAttribute } from '../../engine/values/convert.ts';

/** 3.x splits tags only at `;` and `,`, and compares their case, which PVE has usually folded. */
export const tagSpelling: Step = {
  id: 'telmate/tag-spelling',
  migrate(resource) {
    const stored = resource.sites.map(
      ({ instance }) => instance?.facts?.entries.tags ?? instance?.stored.attributes.tags,
    );
    const isFolded =
      stored.some(Boolean) && stored.every((tags) => typeof tags !== 'string' || tags === tags.toLowerCase());
    convertAttribute(resource, resource.block, 'tags', {
      value: (tags) =>
        typeof tags === 'string' ? (isFolded ? tags.toLowerCase() : tags).trim().replace(/[;,]? +/g, ';') : tags,
      expressions: ({ argument }) => {
        const joined = `replace(trimspace(${argument}), "/[;,]? +/", ";")`;
        const whole = isFolded ? `lower(${joined})` : joined;
        return [`lower(${argument})`, `replace(${argument}, " ", ";")`, whole, `try(${whole}, null)`];
      },
      onlyIfNeeded: true,
    });
  },
};
