import { formatPath } from '../../util/attribute-path.ts';
import { textsAt } from '../arguments.ts';
import { logsInAsOtherUser, logsInWithToken } from '../login.ts';
import type { ConfiguredResource } from '../config-contract.ts';
import type { CoreRule } from '../rule.ts';

/** The arguments that name a file on a storage, by the folder that it is in. */
const FILES = {
  iso: ['iso', 'disk.iso', 'disks.*.*.cdrom.iso', 'cdrom.file_id', 'disk.file_id'],
  import: ['disk.import_from'],
  vztmpl: ['ostemplate', 'operating_system.template_file_id'],
  snippets: [
    ...['cicustom', 'hookscript', 'hook_script_file_id'],
    ...['user', 'vendor', 'network', 'meta'].map((part) => `initialization.${part}_data_file_id`),
  ],
};

/** A disk on LVM or ZFS has no folder, and no dot in its name. */
const VOLUME_ID = /^[a-z][\w.-]*:(?:[\w-]+\/.+|[\w-]+)$/i;

function isMalformed(volume: string, resource: ConfiguredResource): boolean {
  // Root may name a path on the node.
  if (volume.startsWith('/')) return logsInWithToken(resource) || logsInAsOtherUser(resource);
  return !VOLUME_ID.test(volume) && !['none', 'cdrom'].includes(volume);
}

export const volumeId: CoreRule = {
  id: 'core/volume-id',
  summary: 'An image, template or snippet is not named as STORAGE:TYPE/FILE, so the apply fails.',
  checkConfig(resource, report) {
    if (!resource.guestKind || resource.state) return;
    for (const [folder, paths] of Object.entries(FILES)) {
      for (const { path, text } of textsAt(resource.values, ...paths)) {
        // People add a drive's options after a comma, which works.
        const parts = text.split(',').map((part) => part.trim());
        const volumes = path[0] === 'cicustom' ? parts.map((part) => part.replace(/^\w+=/, '')) : parts.slice(0, 1);
        if (volumes.some((volume) => volume !== '' && isMalformed(volume, resource))) {
          report.hazard({
            path,
            message: `${formatPath(path)} is ${resource.show(...path)}, which is no volume id. Creating the guest fails.`,
            help: `Name the file as STORAGE:${folder}/FILE, as "pvesm list STORAGE" prints it.`,
          });
        } else if (folder === 'import' && /^[^:]+:iso\//.test(text)) {
          report.hazard({
            path,
            message: 'import_from takes no file of the content type iso. Creating the guest fails.',
            help: 'Store the image with content_type = "import", or use file_id instead.',
          });
        }
      }
    }
  },
};
