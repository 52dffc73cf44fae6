import { textIn } from '../../util/json.ts';
import { TELMATE_CONTAINERS, type ProviderRule } from '../rule.ts';

export const rootfsMissing: ProviderRule = {
  id: 'telmate/rootfs-missing',
  summary: 'A cloned container has no rootfs block, so the provider crashes and leaves it outside the state.',
  ...TELMATE_CONTAINERS,
  checkConfig(resource, report) {
    if (resource.state || !textIn(resource.values.clone) || !resource.isUnset('rootfs')) return;
    report.hazard({
      path: ['clone'],
      message:
        'With no rootfs block, the provider crashes after the clone: "assignment to entry in nil map". The container is left outside the state.',
      help: "Add a rootfs block with the storage and size of the template's root disk.",
    });
  },
};
