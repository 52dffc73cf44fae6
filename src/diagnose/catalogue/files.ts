import { say } from '../../rules/phrase.ts';
import { bpgIssue, type KnownError } from '../known-error.ts';

const OVER_SSH = ['disk.file_id', 'content_type'];

/** Uploads, downloads, and what bpg does over SSH. */
export const FILES: readonly KnownError[] = [
  {
    id: 'ssh-login',
    pattern:
      /failed to open SSH client|unable to authenticate user|failed to determine the IP address of node|failed to find node endpoint|dial tcp \S{1,100}:22: /i,
    provider: 'bpg',
    stage: 'apply',
    cause: say`Snippets, and disks with {file_id}, go to the node over SSH, and that login failed. An API token gives no SSH user or password, and ~/.ssh/config is not read.`,
    fix: say`In the provider's settings, set {ssh.username}, and either {ssh.private_key} or {ssh.agent = true} with the key loaded. A disk with {import_from} needs no SSH.`,
    left: 'depends',
    at: ['provider.ssh', 'provider.api_token', ...OVER_SSH],
    variants: [
      {
        when: /IP address of node|node endpoint|i\/o timeout|timed out|no route to host|connection refused/,
        cause:
          "The provider asks the API for the node's address, to reach it over SSH. It got none, or one that this machine cannot reach.",
        fix: say`In the provider's settings, give {ssh.node} the node's name and an address that works from here.`,
      },
    ],
    report: bpgIssue(1005),
  },
  {
    id: 'ssh-command',
    pattern:
      /error transferring file|(?:creating custom disk|failed to execute commands?).{0,2000}(?:sudo|\btee\b|command not found|Permission denied|ipcc_send_rec)/i,
    provider: 'bpg',
    stage: 'apply',
    cause:
      'The SSH login worked, but a command on the node did not. The SSH user has no passwordless sudo for it, or its shell is not bash.',
    fix: say`Install sudo, and let that user run pvesm, qm, and tee for the datastore's snippets folder, with NOPASSWD. For a disk, {import_from} needs no SSH.`,
    left: 'depends',
    at: OVER_SSH,
    variants: [
      {
        when: /sftp connections only/,
        cause: 'The SSH user may only use SFTP, and the provider uploads through a shell.',
        fix: say`From bpg 0.105.0, set {upload_mode = "sftp"} on the file. Or use an SSH user that has a shell.`,
      },
      {
        provider: 'bpg',
        releases: { from: '0.45.0', before: '0.93.0' },
        mayOutlast: true,
        cause:
          'A command on the node failed. The SSH user may lack passwordless sudo, and this release can also misjudge sudo on Proxmox VE 9 and with shells other than bash.',
        fix: 'Let that user run pvesm, qm and tee with NOPASSWD, and give it bash. bpg 0.93.0 and later detect sudo better.',
      },
    ],
    report: bpgIssue(1608),
  },
  {
    id: 'content-type',
    pattern:
      /does not support (?:content[- ]type|'?(?:snippets|import|vm images|container directories))|wrong file extension|has wrong type '|invalid filename or wrong extension/,
    stage: 'apply',
    mayBeWarning: true,
    cause: 'The datastore is not set up for this kind of content. A new "local" takes no snippets and no disks.',
    fix: 'Tick that content type under Datacenter, Storage, or name another datastore.',
    left: 'depends',
    at: ['content_type', 'datastore_id'],
    variants: [
      {
        when: /wrong (?:file )?extension/,
        cause:
          'The file name does not fit the content type: iso takes .iso and .img, and import takes .qcow2, .raw, .vmdk and .ova.',
        fix: say`Set {file_name} to a name with such an ending.`,
        left: 'nothing',
        at: ['file_name', 'url'],
      },
      {
        when: /has wrong type/,
        cause: say`{import_from} takes only a file of the content type import, which came with Proxmox VE 8.4.`,
        fix: say`Download the image with {content_type = "import"} to a datastore that allows it, or use {file_id} instead.`,
        at: ['disk.import_from'],
      },
    ],
    report: bpgIssue(1540),
  },
  {
    id: 'file-exists',
    pattern: /File already exists in (?:the|a) datastore|refusing to override existing file/i,
    provider: 'bpg',
    stage: 'apply',
    cause: 'The datastore has a file of this name that is not in the state.',
    fix: say`Choose another {file_name}, or set {overwrite_unmanaged = true} to replace that file.`,
    left: 'nothing',
    at: ['file_name', 'url'],
    report: bpgIssue(1034),
  },
  {
    id: 'download-failed',
    pattern: /Error (?:initiating file download|downloading file|fetching metadata)|error download file by URL/i,
    provider: 'bpg',
    cause:
      'The node fetches the URL, not this machine. It could not resolve the name, or the site refused it, or the login may not start downloads.',
    fix: 'Try the URL with wget on the node. The login needs Datastore.AllocateTemplate, and Sys.AccessNetwork or both Sys.Audit and Sys.Modify.',
    left: 'nothing',
    at: ['url'],
    report: bpgIssue(1724),
  },
];
