import { either, say } from '../../rules/phrase.ts';
import { telmateIssue, type KnownError } from '../known-error.ts';
import { NODE } from './access.ts';
import { FEWER_AT_ONCE } from './guests.ts';

/** Wrappers, which count only where no known error is inside. */
export const VAGUE: readonly KnownError[] = [
  {
    id: 'parameter-refused',
    pattern: /Parameter verification failed/i,
    cause:
      'Proxmox VE refused a value, and the message does not say which. Most often the node is named by its address or with its domain, or an IP address lacks its prefix length.',
    fix: either(
      'Run "tfpx lint-config", which finds both. Otherwise the answer of Proxmox VE names the field: see it with TF_LOG=DEBUG, and for Telmate pm_debug = true. That log holds your secrets.',
      'Use the node\'s short name, and write addresses as 192.0.2.10/24. Otherwise "pulumi up --logtostderr -v=9" shows the field. That log holds your secrets.',
    ),
    left: 'depends',
    at: NODE,
    variants: [
      {
        when: /(?:ipconfig|net)\d{1,2}\.?(?:ip6?)?\W{1,5}invalid format.{0,200}(?:\bip6?\b|ipv[46])/i,
        cause: 'Proxmox VE refused an IP setting. An address needs its prefix length, and a gateway must have none.',
        fix: 'Write the address as 192.0.2.10/24, and the gateway as 192.0.2.1.',
        at: ['ipconfig0', 'network.ip', 'initialization.ip_config'],
      },
      {
        when: /"errors"|verification failed\.?,? \(\w|verification failed\.? \w{1,40}: /i,
        cause: 'Proxmox VE refused a value. The message names its parameter, as "qm config" spells it, and the reason.',
        fix: say`Correct that value. If your {configuration} does not set it, the provider sent it by itself: try the newest release.`,
        at: [],
      },
    ],
    report: telmateIssue(1201),
  },
  {
    id: 'api-unreachable',
    pattern:
      /(?:api2\/json|:8006).{0,400}(?:connection refused|no such host|no route to host|i\/o timeout|network is unreachable)/,
    cause: 'This machine cannot reach the API.',
    fix: 'Check the host and the port in the URL, usually 8006, and any VPN, firewall or proxy on the way.',
    left: 'unknown',
    at: ['provider.pm_api_url', 'provider.endpoint'],
  },
  {
    id: 'upload-cut-off',
    pattern: /\/upload.{0,400}(?:connection reset|broken pipe|use of closed network connection|EOF)/,
    stage: 'apply',
    cause:
      'Proxmox VE closed the connection during an upload. It does that when it refuses one, so this is usually a missing privilege.',
    fix: 'Grant Datastore.AllocateTemplate on the storage. Also check the free space in /var/tmp on the node, and the size limit of any proxy.',
    left: 'nothing',
    report: telmateIssue(1002),
  },
  {
    id: 'timed-out',
    pattern:
      /vm locked, could not obtain config|context deadline exceeded|(?:^|HTTP |: )59[569]\b|Wait timeout for|timeout while waiting for|\b(?:VM|CT) is locked \(/,
    cause:
      'The provider gave up waiting, because the storage is slow or the API is busy. The task may still be running on the node.',
    fix: say`Let the task end, and raise the timeouts. ${FEWER_AT_ONCE}`,
    left: 'unknown',
    variants: [
      {
        provider: 'telmate',
        fix: say`Let the task end. Raise pm_timeout, and create in the resource's timeouts block, which is 20 minutes by default. ${FEWER_AT_ONCE}`,
      },
      {
        provider: 'bpg',
        fix: say`Let the task end, and raise {timeout_clone} or {timeout_create}. ${FEWER_AT_ONCE}`,
      },
    ],
    report: telmateIssue(1450),
  },
  {
    id: 'create-stalls',
    pattern: /^Still creating/,
    cause:
      'The log ends while the provider waits. If the guest is running, it waits for an address from a QEMU agent that is turned on but not installed. If not, the clone or the download is slow.',
    fix: 'Look at the task list in Proxmox VE. Install qemu-guest-agent in the guest, which ends the wait, and then in the template. Or turn the agent off.',
    left: 'unknown',
    at: ['agent'],
  },
];
