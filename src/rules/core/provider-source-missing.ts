import type { CoreRule } from '../rule.ts';

export const providerSourceMissing: CoreRule = {
  id: 'core/provider-source-missing',
  summary: 'A called module names no source for the Proxmox provider, so init fails.',
  checkConfig({ lacksProviderSource, release }, report) {
    if (!lacksProviderSource) return;
    report.hazard({
      message:
        'This module names no source for its provider, and inherits none. Terraform looks for hashicorp/proxmox, so init fails.',
      help: `In the module's own required_providers block, add: proxmox = { source = "${release.provider}/proxmox" }`,
    });
  },
};
