import { literalText } from '../../../hcl/edit/source-text.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { isSecretName } from '../../../util/secrets.ts';
import { constantRead, firstPathIn } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';
import { guestSites } from '../../engine/site.ts';

/** Telmate stored every attribute, but bpg only the blocks that are in use. A reference into another gets the old value. */
export const absentBlocks: Step = {
  id: 'telmate-to-bpg/absent-blocks',
  migrate(resource) {
    const sites = guestSites(resource);
    const guests = sites.map((site) => ({ old: site.instance.stored.attributes, stored: resource.readBack(site) }));
    for (const [name, rename] of resource.renames) {
      const path = firstPathIn(rename.read);
      if (!path || path.length < 2 || rename.read?.includes('try(')) continue;
      const lacking = guests.filter(({ stored }) => valueAt(stored, path) === undefined);
      const [value, ...others] = new Set(lacking.map(({ old }) => literalText(old[name])));
      if (value === undefined) continue;
      const otherwise = others.length > 0 || (isSecretName(name) && value !== '""') ? 'null' : constantRead(value);
      resource.renames.set(name, { ...rename, read: `try(${rename.read}, ${otherwise})` });
    }
  },
};
