import type { CoreRule } from '../rule.ts';

export const provisionerWithoutHost: CoreRule = {
  id: 'core/provisioner-without-host',
  summary: 'A provisioner that logs in to the guest has no connection block, so the new guest is tainted.',
  checkConfig({ unconnectedProvisioners, state }, report) {
    const type = unconnectedProvisioners.find((name) => name === 'remote-exec' || name === 'file');
    if (!type || state) return;
    report.hazard({
      message: `The ${type} provisioner has no connection block, and no provider can supply one. It fails after the create, which leaves the resource tainted.`,
      help: 'Add a connection block with host, user and a key.',
    });
  },
};
