import { textIn } from '../../util/json.ts';
import type { ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

/** What pve-storage takes as each content type. */
const ENDINGS = new Map([
  ['iso', ['.iso', '.img']],
  ['vztmpl', ['.tar', '.tar.gz', '.tar.xz', '.tar.zst', '.tar.bz2']],
  ['import', ['.qcow2', '.raw', '.vmdk', '.ova', '.ovf']],
]);

export const fileNameRefused: ProviderRule = {
  id: 'bpg/file-name-refused',
  summary: 'The name of a download does not fit its content type, so the apply fails.',
  provider: 'bpg',
  types: ['proxmox_virtual_environment_download_file', 'proxmox_download_file'],
  checkConfig(resource, report) {
    const { values } = resource;
    const endings = ENDINGS.get(textIn(values.content_type) ?? '');
    if (!endings || resource.state || !resource.isUnset('decompression_algorithm')) return;
    const argument = resource.isUnset('file_name') ? 'url' : 'file_name';
    const name = textIn(values[argument])?.toLowerCase();
    if (name === undefined || endings.some((ending) => name.endsWith(ending))) return;
    // For any other URL, the server may give the name.
    if (argument === 'url' && !/\.(?:iso|img|qcow2|raw|vmdk|xz|gz|zst|bz2)$/.test(name)) return;
    report.hazard({
      path: [argument],
      message: `For this content_type, Proxmox VE takes only the endings ${listOf(endings, endings.length)}. The download fails with "wrong file extension".`,
      help: 'Set file_name to a name with such an ending, or choose the content type that fits. A compressed image also needs decompression_algorithm.',
    });
  },
};
