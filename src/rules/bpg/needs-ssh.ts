import { BPG_VM } from '../../providers/bpg/values.ts';
import { objectsIn } from '../../util/json.ts';
import { textsAt } from '../arguments.ts';
import type { ConfigClaim, ConfiguredResource } from '../config-contract.ts';
import { logsInWithToken } from '../login.ts';
import type { ProviderRule } from '../rule.ts';

const FILE = 'proxmox_virtual_environment_file';

/** The API takes uploads of images and templates only, and the provider imports a `file_id` with `qm`. */
function workOverSsh(resource: ConfiguredResource): Pick<ConfigClaim, 'path'> & { work?: string } {
  const { type, values } = resource;
  if (type === FILE) {
    const [content] = textsAt(values, 'content_type').filter(({ text }) => text === 'snippets' || text === 'backup');
    return content ? { path: content.path, work: 'uploads this file' } : {};
  }
  // The id is usually that of a download, and so not known yet.
  const index = objectsIn(values.disk).findIndex(
    (disk, at) => disk.file_id || resource.isUnknown('disk', at, 'file_id'),
  );
  return index >= 0 && resource.isUnset('clone') ? { path: ['disk', index, 'file_id'], work: 'imports this disk' } : {};
}

export const needsSsh: ProviderRule = {
  id: 'bpg/needs-ssh',
  summary: 'A snippet or a disk image goes over SSH, and the provider block has an API token but no SSH user.',
  provider: 'bpg',
  types: [FILE, BPG_VM],
  checkConfig(resource, report) {
    const { path, work } = workOverSsh(resource);
    if (!work || resource.state || !logsInWithToken(resource) || resource.provider?.sets('ssh', 0, 'username')) return;
    report.real({
      path,
      message: `The provider ${work} over SSH. It logs in with an API token, which gives no SSH user, so the apply fails unless PROXMOX_VE_SSH_USERNAME is set.`,
      help: 'Give the provider an ssh block with username, and with private_key or agent = true.',
    });
  },
};
