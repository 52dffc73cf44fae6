import type { Step } from '../../engine/route.ts';
import { convertAttribute, placeholderToNull } from '../../engine/values/convert.ts';

/** `vmid = 0` and `machine = ""` meant "not set". 3.x refuses both. */
export const placeholders: Step = {
  id: 'telmate/placeholders',
  breaking: true,
  converts: ['vmid'],
  migrate(resource) {
    convertAttribute(resource, resource.block, 'vmid', { ...placeholderToNull(0), onlyIfNeeded: true });
    convertAttribute(resource, resource.block, 'machine', { ...placeholderToNull(''), onlyIfNeeded: true });
  },
};
