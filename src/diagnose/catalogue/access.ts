import { TELMATE } from '../../providers/telmate/releases.ts';
import { either, say } from '../../rules/phrase.ts';
import { bpgIssue, telmateIssue, type KnownError } from '../known-error.ts';

export const NODE = ['target_node', 'target_nodes', 'node_name', 'clone.node_name'];
const URL = ['provider.pm_api_url', 'provider.endpoint'];
const LOGIN = ['provider.pm_api_token_id', 'provider.pm_user', 'provider.api_token', 'provider.username'];

const LOG_IN_AS_ROOT = either(
  "Log in as root@pam with its password, on a provider alias for this resource alone. Root's own API token does not count as root.",
  "Log in as root@pam with its password, on a provider for this resource alone. Root's own API token does not count as root.",
);

/** Reaching the API, logging in, and privileges. */
export const ACCESS: readonly KnownError[] = [
  {
    id: 'vm-monitor-privilege',
    pattern: /missing: ?\[VM\.Monitor\]/,
    provider: 'telmate',
    releases: TELMATE.demandsVmMonitor,
    stage: 'plan',
    cause:
      'The provider demands the privilege VM.Monitor. Proxmox VE 9 has dropped it, so no role can grant it there, not even to root.',
    fix: 'From 3.0.2-rc01, pm_minimum_permission_check = false also works. On Proxmox VE 8, add VM.Monitor to the role.',
    left: 'nothing',
    at: LOGIN,
    report: telmateIssue(1365),
  },
  {
    id: 'minimum-privileges',
    pattern: /permissions for user\/token .{0,200}are not sufficient/,
    provider: 'telmate',
    stage: 'plan',
    cause: 'The provider demands a fixed list of privileges on the path /, whatever the resources need.',
    fix: 'Grant the user those that the error lists, on / itself. From 3.0.2-rc01, pm_minimum_permission_check = false skips the check.',
    left: 'nothing',
    at: LOGIN,
    variants: [
      {
        provider: 'telmate',
        releases: TELMATE.demandsVmMonitor,
        when: /VM\.Monitor/,
        cause: 'The user lacks privileges on /. One is VM.Monitor, which Proxmox VE 9 has dropped.',
        fix: 'Grant the others on / itself.',
      },
    ],
  },
  {
    id: 'privilege-separation',
    pattern: /cannot retrieve user list|check privilege separation/,
    provider: 'telmate',
    stage: 'plan',
    cause:
      'The API token has privilege separation and no permissions of its own, so it sees nothing, not even its user.',
    fix: 'Grant the role to the API token too, or run "pveum user token modify USER NAME --privsep 0".',
    left: 'nothing',
    at: LOGIN,
    report: telmateIssue(784),
  },
  {
    id: 'login-malformed',
    pattern:
      /should contain a !|API token must be in the format|username must end with|no (?:username or )?realm (?:is )?specified|API TokenID username with your password|password and API token (?:secret both exist|do not exist)|must provide either username and password/i,
    stage: 'plan',
    cause: 'The login is missing or has the wrong form, in the provider settings or in the environment.',
    fix: 'A user is USER@REALM. Telmate takes USER@REALM!NAME as pm_api_token_id and the UUID apart from it. bpg takes both as one string, joined by an equals sign.',
    left: 'nothing',
    at: LOGIN,
    report: telmateIssue(484),
  },
  {
    id: 'login-refused',
    pattern: /(?:^|HTTP |: )401\b|\bNo ticket\b|authentication failure|invalid (?:PVE ticket|token value)/i,
    cause:
      'Proxmox VE refused the login. The password or the API token is wrong or has expired, or the user lacks its realm.',
    fix: 'Write the user as USER@REALM, such as root@pam, and an API token id as USER@REALM!NAME. Check that no old PM_* or PROXMOX_VE_* variable is still set.',
    left: 'nothing',
    at: LOGIN,
    report: bpgIssue(265),
  },
  {
    id: 'container-needs-root',
    pattern: /(?:only allowed for|restricted to) root@pam/,
    stage: 'apply',
    cause:
      'Only root@pam may give a container a bind mount, a device, a hook script or any feature but nesting. On a privileged container, that goes for nesting too. No role grants this.',
    fix: say`${LOG_IN_AS_ROOT} Or drop the setting.`,
    left: 'depends',
    at: ['features', 'mountpoint', 'mount_point', 'device_passthrough', 'hookscript', 'hook_script_file_id'],
    variants: [
      { when: /mount point/, at: ['mountpoint', 'mount_point'] },
      { when: /device passthrough/, at: ['device_passthrough'] },
      { when: /hookscript/, at: ['hookscript', 'hook_script_file_id'] },
    ],
    report: bpgIssue(344),
  },
  {
    id: 'needs-root',
    pattern: /only root can (?:set|modify)|user != root@pam/i,
    stage: 'apply',
    cause: 'Only root@pam may make this change. No role grants it.',
    fix: say`${LOG_IN_AS_ROOT} Or drop the setting.`,
    left: 'depends',
    at: ['args', 'kvm_arguments', 'cpu.affinity', 'memory.hugepages', 'hook_script_file_id', 'cpu.architecture'],
    variants: [
      {
        when: /'(?:hostpci|usb)\d/,
        cause: 'Only root@pam may pass a PCI or USB device through by its raw id.',
        fix: 'Make a resource mapping under Datacenter, Resource Mappings, grant Mapping.Use on it, and name the mapping instead of the id.',
        at: ['hostpci', 'pci', 'pcis', 'usb', 'usbs'],
      },
      {
        provider: 'bpg',
        releases: { from: '0.51.0', before: '0.52.0' },
        when: /hugepages/,
        cause: 'This release sends the hugepages settings although they are not set, and only root@pam may.',
      },
    ],
    report: telmateIssue(764),
  },
  {
    id: 'privilege-missing',
    pattern: /Permission check failed|(?:^|HTTP )403\b/,
    cause: 'The login lacks a privilege. Proxmox VE names the path and the privilege in brackets.',
    fix: 'Grant that privilege on that path. An API token with privilege separation needs it as well as its user.',
    left: 'depends',
    variants: [
      {
        when: /SDN\.Use/,
        cause: 'Since Proxmox VE 8, a guest may use a bridge only if the login has SDN.Use on it.',
        fix: 'Add SDN.Use to the role, or grant PVESDNUser on /sdn/zones/localnetwork.',
        at: ['network', 'network_device', 'network_interface'],
      },
    ],
    report: telmateIssue(798),
  },
  {
    id: 'wrong-node-name',
    pattern:
      /\b596\b.{0,200}certificate verify failed|tls_process_server_certificate|hostname lookup '.{1,100}' failed|no such (?:cluster )?node|valid node name|Method '\w{3,6} \/nodes\/(?:https?:|\/)/,
    cause:
      'No node has this name, so Proxmox VE tried to pass the call on to another host. This is not about your own TLS settings, and turning off the certificate check cannot help.',
    fix: "Use the node's name exactly as the web interface shows it under Datacenter: no address, no domain, the same letter case.",
    left: 'nothing',
    at: NODE,
    report: telmateIssue(175),
  },
  {
    id: 'certificate-untrusted',
    pattern: /x509: /,
    cause: "The API's certificate is self-signed, has expired, or is for another name than the one in the URL.",
    fix: say`Add the cluster's CA, /etc/pve/pve-root-ca.pem, to this machine's trust store, and use a name that the certificate has. On a network that you trust, {insecure = true} (Telmate: pm_tls_insecure) turns the check off.`,
    left: 'nothing',
    at: URL,
    variants: [
      {
        provider: 'telmate',
        fix: `Add the cluster's CA, /etc/pve/pve-root-ca.pem, to this machine's trust store, and use a name that the certificate has. On a network that you trust, pm_tls_insecure = true turns the check off, as was the default up to ${TELMATE.skipsCertificateCheck.upTo}.`,
      },
    ],
    report: telmateIssue(1),
  },
  {
    id: 'wrong-api-url',
    pattern:
      /\b50[01]\b.{0,60}no such file '\/|must specify (?:an|a valid|a secure) endpoint|unsupported protocol scheme|"http:\/\/\S{1,200}:8006\/\S{0,400}: EOF/,
    cause: "The URL is not that of the API. Telmate's must end in /api2/json, and both providers need the https://.",
    fix: 'Use https://HOST:8006/api2/json for Telmate, and https://HOST:8006/ for bpg.',
    left: 'nothing',
    at: URL,
    report: telmateIssue(509),
  },
];
