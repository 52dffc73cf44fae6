import { linksInto } from '../span.ts';
import { added, commitsOf, removed, type Issue } from './issue.ts';

const REPOSITORY = 'bpg/terraform-provider-proxmox';
const commit = commitsOf(REPOSITORY);
const source = linksInto(REPOSITORY);
const typed = (...names: string[]): string[] => names.map((name) => `proxmox_virtual_environment_${name}`);

const DOWNLOAD = typed('download_file');
const FILE = typed('file');
const BRIDGE = typed('network_linux_bridge');
const HA = typed('haresource');
const FIREWALL_RULES = typed('firewall_rules', 'cluster_firewall_security_group');
const ZONES = typed(...['simple', 'vlan', 'vxlan', 'qinq', 'evpn'].map((kind) => `sdn_zone_${kind}`));

const COMPRESSED = {
  types: DOWNLOAD,
  link: commit('ad181ee'),
  hcl: { path: 'decompression_algorithm', is: 'set', verdict: 'noise' },
  when: [{ path: 'overwrite', is: 'not-false', clause: 'overwrite is not false' }],
  cause:
    'The provider compares the size of the unpacked file with that of the download. They never match, so every {plan} downloads it again, and replaces each VM that has its id in {file_id}.',
  fix: 'Set {overwrite = false}.',
} as const;

/** All that is not a guest. */
export const BPG_CLUSTER_ISSUES: readonly Issue[] = [
  // Downloads, files and snippets
  {
    name: 'download-size',
    types: DOWNLOAD,
    releases: {},
    link: commit('44e2814'),
    plan: { path: /^size$/, before: 'set', forces: true },
    cause:
      'The file has another size at its URL, or in the datastore, than state holds: a new image was published, or the file was unpacked or swapped. While {overwrite} is true, as it is by default, it is downloaded again.',
    fix: 'Set {overwrite = false}, or use a URL with a fixed version. Before {0.65.0} a change in the datastore replaces it all the same.',
  },
  // The releases between these two do not look at the URL's size. That was an accident, and so it is no fix.
  { ...COMPRESSED, name: 'compressed-download', releases: { before: '0.78.2' }, fixedIn: null },
  { ...COMPRESSED, name: 'compressed-download-again', releases: { from: '0.92.0' } },
  {
    name: 'download-setting',
    types: DOWNLOAD,
    releases: {},
    link: source('0.111.1', 'fwprovider/nodes/resource_download_file.go#L619'),
    plan: { path: /^(overwrite|overwrite_unmanaged|upload_timeout|verify)$/, forces: false },
    verdict: 'noise',
    cause: 'Only the provider uses this setting. An update stores it in state and downloads nothing.',
    fix: 'Nothing to do: the next {apply} stores it.',
  },
  {
    name: 'upload-timeout-replaces',
    types: FILE,
    releases: { from: '0.29.0', before: '0.30.2' },
    link: commit('11d8261'),
    plan: { path: /^timeout_upload$/, forces: true },
    cause: 'Release {0.29.0} adds {timeout_upload} with a default, and replaces every older file for it.',
    fix: 'Add {timeout_upload} to {ignore_changes}.',
  },
  {
    name: 'upload-setting',
    types: FILE,
    releases: { from: '0.30.2' },
    link: source('0.111.1', 'proxmoxtf/resource/file.go#L1023'),
    plan: { path: /^(overwrite|timeout_upload|upload_mode)$/, forces: false },
    verdict: 'noise',
    cause:
      'Only the provider uses this setting, and a new release may add it with a default. An update uploads nothing.',
    fix: 'Nothing to do: the next {apply} stores it.',
  },
  {
    name: 'source-file-touched',
    types: FILE,
    releases: {},
    link: source('0.111.1', 'proxmoxtf/resource/file.go#L888'),
    plan: { path: /^source_file\.changed$/, before: true, forces: true },
    cause:
      "The source has another modification time, size or ETag than at the last refresh. A fresh checkout is enough for that, even if the file's content is the same.",
    fix: 'For a text file, use {source_raw}, which is compared by content. For an image, use a download resource.',
  },
  {
    name: 'snippet-edited',
    types: FILE,
    releases: {},
    link: source('0.111.1', 'proxmoxtf/resource/file.go#L199'),
    plan: { path: /^source_raw\.data$/, before: 'set', after: 'set', forces: true },
    cause: 'New content replaces the file, and its id is unknown {until apply}, although it comes out the same.',
    fix: 'So that no VM is replaced with it, give each VM the id as a literal: "storage:snippets/name".',
  },

  // Users and ACLs
  {
    name: 'foreign-acl-revoked',
    types: typed('user', 'group'),
    releases: { before: '0.107.0' },
    link: commit('e40c1ab'),
    plan: removed(/^acl\b/),
    cause:
      'This release reads in every ACL that names the user or group, also those of proxmox_acl resources and those set in Proxmox VE. {Applying} revokes each that has no acl block here.',
    fix: 'If it is managed elsewhere, add {acl} to {ignore_changes}.',
  },
  {
    name: 'token-secret-lost',
    types: typed('user_token'),
    releases: { before: '0.74.1' },
    link: commit('2da4e3d'),
    plan: { path: /^value$/, after: 'unknown', forces: false },
    cause: "An update on this release drops the token's secret from state, and Proxmox VE never shows it again.",
    fix: 'Save the secret before {you apply}.',
  },
  {
    name: 'group-id-not-imported',
    types: typed('group'),
    releases: { before: '0.87.0' },
    link: commit('ee1c525'),
    plan: { ...added(/^group_id$/), forces: true },
    cause:
      'This release does not read {group_id} on import, so it replaces the group, which loses its members and ACLs.',
    fix: 'Add {group_id} to {ignore_changes}.',
  },
  {
    name: 'user-deleted',
    types: typed('user'),
    releases: {},
    link: source('0.111.1', 'proxmoxtf/resource/user.go#L480'),
    plan: ['replace'],
    cause: "Proxmox VE deletes a user's API tokens and ACLs with it, and the new user does not get them back.",
    fix: 'Check that nothing logs in with one of its tokens, least of all this provider.',
  },

  // Pools and HA
  {
    name: 'pool-deleted',
    types: typed('pool'),
    releases: {},
    link: source('0.111.1', 'proxmoxtf/resource/pool/pool.go#L213'),
    plan: ['replace'],
    cause: 'A pool cannot be renamed, and Proxmox VE refuses to delete one that has members.',
    fix: 'Declare a second pool, move the members to it, and then remove the first.',
  },
  {
    name: 'ha-stops-guest',
    types: HA,
    releases: {},
    link: source('0.111.1', 'fwprovider/cluster/ha/resource_haresource.go#L82'),
    plan: { path: /^state$/, before: /^(started|ignored)$/, after: /^(stopped|disabled)$/ },
    impact: 'restart',
    cause: 'In this state the HA manager shuts the guest down, and keeps it down.',
    fix: 'To take a running guest out of HA, write {state = "ignored"}.',
  },
  {
    name: 'ha-starts-guest',
    types: HA,
    releases: {},
    link: source('0.111.1', 'fwprovider/cluster/ha/resource_haresource.go#L82'),
    plan: { path: /^state$/, before: /^(stopped|disabled)$/, after: /^started$/ },
    cause: 'Stopping an HA guest in Proxmox VE changes this state, and the default puts it back: the guest is started.',
    fix: 'If it is to stay down, write its old {state}.',
  },
  {
    name: 'ha-rule-strict',
    types: typed('harule'),
    releases: { before: '0.99.0' },
    link: commit('3bf1e8c'),
    plan: { path: /^strict$/, before: 'unset', after: false },
    cause: 'Proxmox VE leaves {strict} out when it is false, and this release reads that as no value.',
    fix: 'Add {strict} to {ignore_changes}.',
  },

  // Bridges and SDN
  {
    name: 'bridge-deleted',
    types: BRIDGE,
    releases: {},
    link: source('0.111.1', 'fwprovider/nodes/network/resource_linux_bridge.go#L557'),
    plan: ['delete', 'replace'],
    verdict: 'hazard',
    cause: "The provider deletes the bridge and reloads the node's network at once, which cuts off every guest on it.",
    fix: 'Move the NICs to another bridge first. If you mean it, pass --allow with {this address}.',
  },
  {
    name: 'address-not-deleted',
    types: typed('network_linux_bridge', 'network_linux_vlan'),
    releases: { before: '0.96.0' },
    link: commit('d0f1704'),
    plan: removed(/^address6?$/),
    cause: 'This release sends no delete for an address, so the interface may keep it.',
    fix: 'Remove the address in Proxmox VE. To keep it, write it here.',
  },
  {
    name: 'node-address-deleted',
    types: typed('network_linux_bridge', 'network_linux_vlan'),
    releases: { from: '0.96.0' },
    link: commit('d0f1704'),
    plan: removed(/^(address|gateway)6?$/),
    cause:
      "The provider deletes this and reloads the node's network at once. If the node is reached through it, so is the API.",
    fix: 'To keep it, as after an import, write it here.',
  },
  {
    name: 'sdn-setting-not-deleted',
    types: [...ZONES, ...typed('sdn_vnet', 'sdn_subnet')],
    releases: { before: '0.85.1' },
    link: commit('50accca'),
    plan: removed(/^(alias|dhcp_dns_server|dns|dns_zone|dns_zone_prefix|gateway|ipam|reverse_dns|tag)$/),
    cause: 'This release sends no delete for an SDN setting that is taken away, so Proxmox VE keeps it.',
    fix: 'Remove the setting in Proxmox VE.',
  },
  {
    name: 'vnet-deleted',
    types: typed('sdn_vnet'),
    releases: {},
    link: source('0.111.1', 'fwprovider/cluster/sdn/vnet/resource.go#L217'),
    plan: ['delete', 'replace'],
    cause: 'Once the SDN changes are applied, a guest with a NIC on a VNet that is gone is cut off.',
    fix: 'Move the NICs to another VNet first.',
  },

  // The firewall
  {
    name: 'rules-replaced',
    types: FIREWALL_RULES,
    releases: { before: '0.87.0' },
    link: commit('6290cce'),
    plan: { path: /^rule\b/, forces: true },
    cause: 'This release deletes all the rules and makes them again when one is added or removed.',
    fix: 'Until they are back, the default policy holds. Check that it does not lock out the API.',
  },
  {
    name: 'rule-option-not-deleted',
    types: FIREWALL_RULES,
    releases: { before: '0.83.2' },
    link: commit('0e72580'),
    plan: { ...removed(/^rule\.(iface|log)$/), beside: { action: 'unchanged' } },
    cause: 'This release sends no delete for this option, so the rule keeps it and the diff returns.',
    fix: 'Remove the option in Proxmox VE.',
  },
  {
    name: 'ipset-order',
    types: typed('firewall_ipset'),
    releases: { before: '0.77.0' },
    link: commit('64147cd'),
    plan: { path: /^cidr\.name$/, before: 'set', after: 'set' },
    cause: 'Proxmox VE sorts the entries of an IP set, and this release compares them by position.',
    fix: 'If the entries only change places, write them in the order that state has.',
  },

  // The rest of the cluster
  {
    name: 'mapping-comment-encoding',
    types: typed('hardware_mapping_dir', 'hardware_mapping_pci', 'hardware_mapping_usb'),
    releases: { before: '0.111.1' },
    link: commit('dcc0c36'),
    plan: { path: /^(map\.)?comment$/, before: /\P{ASCII}/u, after: /\P{ASCII}/u },
    cause: 'Proxmox VE gives a comment that is not ASCII back encoded twice, so the diff returns.',
    fix: 'Keep the comment to ASCII.',
  },
  {
    name: 'acme-empty-terms',
    types: typed('acme_account'),
    releases: { before: '0.98.1' },
    link: commit('f9bbd7d'),
    plan: { path: /^tos$/, before: /^$/, after: 'unset' },
    cause: 'For an account with no terms of service, this release stores "" where the {configuration} has nothing.',
    fix: 'Add {tos} to {ignore_changes}.',
  },
  {
    name: 'metrics-default',
    types: typed('metrics_server'),
    releases: { from: '0.102.0' },
    link: source('0.111.1', 'docs/guides/upgrade.md?plain=1#L74'),
    plan: { path: /^disable$/, before: 'unset', after: false },
    verdict: 'noise',
    cause: 'From {0.102.0} {disable} defaults to false, which is what Proxmox VE does without it.',
    fix: 'Nothing to do: the next {apply} stores it.',
  },
];
