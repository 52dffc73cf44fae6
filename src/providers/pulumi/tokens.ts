import { formatUrn, parseUrn } from '../../pulumi/urn.ts';

const PACKAGE = 'proxmoxve:';
const LONG_PREFIX = 'proxmox_virtual_environment_';

/** What 8.0.0 calls the property that stands for Terraform's `id`. */
export const ID_PROPERTY = 'resourceId';

/** Every token of 7.13.0, with its bpg type (less the prefix) and its own name for the id, if it had one. */
const OLD_TOKENS: Record<string, { type: string; id?: string }> = {
  'Acme/certificate:Certificate': { type: 'acme_certificate' },
  'Apt/repository:Repository': { type: 'apt_repository' },
  'Apt/standard/repository:Repository': { type: 'apt_standard_repository' },
  'CT/container:Container': { type: 'container' },
  'Cluster/options:Options': { type: 'cluster_options' },
  'Download/file:File': { type: 'download_file' },
  'HA/hAGroup:HAGroup': { type: 'hagroup' },
  'HA/hAResource:HAResource': { type: 'haresource' },
  'Hardware/mapping/dir:Dir': { type: 'hardware_mapping_dir' },
  'Hardware/mapping/pci:Pci': { type: 'hardware_mapping_pci' },
  'Hardware/mapping/usb:Usb': { type: 'hardware_mapping_usb' },
  'Metrics/metricsServer:MetricsServer': { type: 'metrics_server' },
  'Network/firewall:Firewall': { type: 'cluster_firewall' },
  'Network/firewallAlias:FirewallAlias': { type: 'firewall_alias' },
  'Network/firewallIPSet:FirewallIPSet': { type: 'firewall_ipset' },
  'Network/firewallOptions:FirewallOptions': { type: 'firewall_options' },
  'Network/firewallRules:FirewallRules': { type: 'firewall_rules' },
  'Network/firewallSecurityGroup:FirewallSecurityGroup': { type: 'cluster_firewall_security_group' },
  'Network/networkBridge:NetworkBridge': { type: 'network_linux_bridge' },
  'Network/networkVlan:NetworkVlan': { type: 'network_linux_vlan' },
  'Node/firewall:Firewall': { type: 'node_firewall' },
  'Oci/image:Image': { type: 'oci_image' },
  'Permission/group:Group': { type: 'group' },
  'Permission/pool:Pool': { type: 'pool' },
  'Permission/role:Role': { type: 'role' },
  'Permission/user:User': { type: 'user' },
  'Pool/membership:Membership': { type: 'pool_membership' },
  'Realm/ldap:Ldap': { type: 'realm_ldap' },
  'Realm/sync:Sync': { type: 'realm_sync' },
  'SDNFabric/oSPF:OSPF': { type: 'sdn_fabric_ospf', id: 'ospfId' },
  'SDNFabric/openFabric:OpenFabric': { type: 'sdn_fabric_openfabric', id: 'fabricId' },
  'SDNZone/evpn:Evpn': { type: 'sdn_zone_evpn', id: 'zoneId' },
  'SDNZone/qinq:Qinq': { type: 'sdn_zone_qinq', id: 'zoneId' },
  'SDNZone/simple:Simple': { type: 'sdn_zone_simple', id: 'zoneId' },
  'SDNZone/vlan:Vlan': { type: 'sdn_zone_vlan', id: 'zoneId' },
  'SDNZone/vxlan:Vxlan': { type: 'sdn_zone_vxlan', id: 'zoneId' },
  'Sdn/applier:Applier': { type: 'sdn_applier' },
  'Sdn/fabric/node/openfabric:Openfabric': { type: 'sdn_fabric_node_openfabric' },
  'Sdn/fabric/node/ospf:Ospf': { type: 'sdn_fabric_node_ospf' },
  'Sdn/subnet:Subnet': { type: 'sdn_subnet' },
  'Sdn/vnet:Vnet': { type: 'sdn_vnet', id: 'vnetId' },
  'Storage/cIFS:CIFS': { type: 'storage_cifs', id: 'cifsId' },
  'Storage/directory:Directory': { type: 'storage_directory', id: 'directoryId' },
  'Storage/file:File': { type: 'file' },
  'Storage/lVM:LVM': { type: 'storage_lvm', id: 'lvmId' },
  'Storage/lVMThin:LVMThin': { type: 'storage_lvmthin', id: 'lvmThinId' },
  'Storage/nFS:NFS': { type: 'storage_nfs', id: 'nfsId' },
  'Storage/pBS:PBS': { type: 'storage_pbs', id: 'pbsId' },
  'Storage/zFSPool:ZFSPool': { type: 'storage_zfspool', id: 'zfsPoolId' },
  'User/token:Token': { type: 'user_token' },
  'VM/clonedVirtualMachine:ClonedVirtualMachine': { type: 'cloned_vm', id: 'vmId' },
  'VM/virtualMachine2:VirtualMachine2': { type: 'vm2' },
  'VM/virtualMachine:VirtualMachine': { type: 'vm' },
  'index/acl:Acl': { type: 'acl' },
  'index/acmeAccount:AcmeAccount': { type: 'acme_account' },
  'index/acmeDnsPlugin:AcmeDnsPlugin': { type: 'acme_dns_plugin' },
  'index/certifi:Certifi': { type: 'certificate' },
  'index/dNS:DNS': { type: 'dns' },
  'index/hosts:Hosts': { type: 'hosts' },
  'index/time:Time': { type: 'time' },
  // Dropped without an alias in 7.0.0 and 4.0.0.
  'index/vm2:Vm2': { type: 'vm2' },
  'Cluster/clusterAlias:ClusterAlias': { type: 'firewall_alias' },
  'Cluster/clusterIPSet:ClusterIPSet': { type: 'firewall_ipset' },
};

/** Before 8.0.0 it meant the long type. Since then it means `proxmox_acl`. */
export const AMBIGUOUS_TOKEN = 'proxmoxve:index/acl:Acl';

export interface Renaming {
  token: string;
  /** The old name of `resourceId`. */
  id?: string;
}

/** Since 8.0.0, the last word of a long type is the class, with `Legacy`, and the words before it are the module. */
function legacyToken(type: string): string {
  const words = type.split('_');
  const name = `${words.pop()}Legacy`;
  return `${PACKAGE}${words.join('/') || 'index'}/${name}:${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}

/** By the token before 8.0.0. */
export const RENAMINGS: ReadonlyMap<string, Renaming> = new Map(
  Object.entries(OLD_TOKENS).map(([token, { type, id }]) => [PACKAGE + token, { token: legacyToken(type), id }]),
);

/** A parent's type is part of its children's URNs. A name is left alone, even if it looks like a token. */
export function renameUrn(text: string, renamings: ReadonlyMap<string, Renaming> = RENAMINGS): string {
  const urn = parseUrn(text);
  return urn ? formatUrn({ ...urn, types: urn.types.map((type) => renamings.get(type)?.token ?? type) }) : text;
}

export function isProxmoxToken(token: string): boolean {
  return token.startsWith(PACKAGE);
}

/** The bpg resource type behind a token of any release. */
export function bpgTypeOf(token: string): string | undefined {
  if (!isProxmoxToken(token)) return undefined;
  const [, path = ''] = (RENAMINGS.get(token)?.token ?? token).split(':');
  const words = path.replace(/^index\//, '').replaceAll('/', '_');
  return words.endsWith('Legacy') ? LONG_PREFIX + words.slice(0, -'Legacy'.length) : `proxmox_${words}`;
}

/** The class as a TypeScript program names it: `vm.VirtualMachine`, `VmLegacy`. */
export function classOf(token: string): string {
  const [, path = '', name = ''] = token.split(':');
  const modules = path.toLowerCase().split('/').slice(0, -1);
  return [...modules.filter((module) => module !== 'index'), name].join('.');
}
