import { describe, expect, test } from 'vitest';
import { lintConfig } from '../../src/lint/config/lint-config.ts';
import { lintHcl, stateWith } from '../support/configs.ts';
import { scratchFolder } from '../support/folders.ts';

const [TELMATE, BPG] = ['telmate@3.0.2-rc07', 'bpg@0.111.1'];
const lines = (body) => body.replaceAll('; ', '\n').replace(/ \{ /g, ' {\n').replace(/ \}/g, '\n}');
const block =
  (head) =>
  (body = '') =>
    `${head} {\n${lines(body)}\n}\n`;
const provider = block('provider "proxmox"');
const [qemu, lxc, vm, container, file, download] = [
  ...['vm_qemu', 'lxc'],
  ...['vm', 'container', 'file', 'download_file'].map((name) => `virtual_environment_${name}`),
].map((type) => block(`resource "proxmox_${type}" "a"`));
const variable = (body) => block('variable "v"')(body);

const TOKEN = provider('api_token = var.v') + variable();
const PM_TOKEN = provider('pm_api_token_id = "root@pam!ci"; pm_api_token_secret = var.v') + variable();
const ROOT = provider('username = "root@pam"; password = var.v') + variable();
const KEYCTL = container('unprivileged = true; features { keyctl = true }');
const SNIPPET = file('content_type = "snippets"');
const ipv4 = (address) => vm(`initialization { ip_config { ipv4 { address = "${address}" } } }`);
const image = (more) => download(`content_type = "iso"; url = "https://a/b.qcow2"; ${more}`);

/** For each rule: the release, the HCL, and the verdict with its path. Without those, it is a look-alike. */
const CASES = {
  'core/login-malformed': [
    [TELMATE, provider('pm_api_token_id = "ci@pve"') + qemu(), 'hazard pm_api_token_id'],
    [TELMATE, provider('pm_user = "root"; pm_password = "zq-secret"') + qemu(), 'hazard pm_user'],
    [BPG, provider('api_token = "zq-secret"') + vm(), 'hazard api_token'],
    [BPG, provider('api_token = "a@b.c@ldap!ci=zq-secret"; username = "root"') + vm()],
    [BPG, provider('api_token = var.v') + variable('default = "change me"') + vm()],
    [TELMATE, provider('pm_user = "root"') + qemu()],
    [TELMATE, PM_TOKEN + qemu()],
  ],
  'core/api-url': [
    [TELMATE, provider('pm_api_url = "https://pve:8006/"') + qemu(), 'hazard pm_api_url'],
    [TELMATE, provider('pm_api_url = "https://pve.example.com"') + qemu(), 'real pm_api_url'],
    [BPG, provider('endpoint = "pve:8006"') + vm(), 'hazard endpoint'],
    [BPG, provider('endpoint = "http://pve:8006"') + vm(), 'hazard endpoint'],
    [BPG, provider('endpoint = "https://pve:8006/api2/json"') + vm()],
    [TELMATE, provider('pm_api_url = "http://proxy/api2/json/"') + qemu()],
    [TELMATE, provider('pm_api_url = var.v') + variable('default = "URL"') + qemu()],
  ],
  'core/needs-root': [
    [BPG, TOKEN + KEYCTL, 'hazard features[0].keyctl'],
    [
      BPG,
      provider('username = "ci@pve"') + vm('hostpci { device = "hostpci0"; id = "0000:01:00" }'),
      'hazard hostpci[0].id',
    ],
    [BPG, TOKEN + container('features { nesting = true }'), 'hazard features[0].nesting'],
    [TELMATE, PM_TOKEN + lxc('mountpoint { volume = "/srv" }'), 'hazard mountpoint[0].volume'],
    [TELMATE, PM_TOKEN + qemu('args = "-x"'), 'hazard args'],
    [BPG, ROOT + KEYCTL],
    [BPG, KEYCTL],
    [BPG, provider('api_token = var.v; username = "root@pam"; password = var.v') + variable() + KEYCTL],
    [BPG, provider('api_token = var.v') + variable('default = null') + KEYCTL],
    [
      BPG,
      TOKEN +
        container(
          'unprivileged = true; features { nesting = true; keyctl = false }; mount_point { volume = "local-lvm" }',
        ),
    ],
    [BPG, TOKEN + container('clone { vm_id = 1 }; features { nesting = true }')],
    [BPG, TOKEN + vm('usb { host = "spice" }; hostpci { device = "hostpci0"; mapping = "gpu" }')],
  ],
  'core/volume-id': [
    [TELMATE, lxc('ostemplate = "debian.tar.zst"'), 'hazard ostemplate'],
    [
      TELMATE,
      qemu('disks { ide { ide2 { cdrom { iso = "local:debian.iso" } } } }'),
      'hazard disks[0].ide[0].ide2[0].cdrom[0].iso',
    ],
    [TELMATE, qemu('cicustom = "user=local:snippets/a.yml,vendor=b.yml"'), 'hazard cicustom'],
    [TELMATE, PM_TOKEN + lxc('ostemplate = "/srv/debian.tar.zst"'), 'hazard ostemplate'],
    [BPG, vm('disk { import_from = "local:iso/a.img" }'), 'hazard disk[0].import_from'],
    [TELMATE, lxc('ostemplate = "/srv/debian.tar.zst"')],
    [TELMATE, qemu('cicustom = "user=local:snippets/a.yml, vendor=nfs-1:snippets/b.yml"')],
    [
      BPG,
      vm(
        'cdrom { file_id = "none" }; disk { import_from = "local-lvm:base-9-disk-0" }; disk { file_id = "local:iso/a b.img" }',
      ),
    ],
  ],
  'core/node-name': [
    [TELMATE, qemu('target_node = "192.0.2.5"'), 'hazard target_node'],
    [BPG, file('node_name = "pve.example.com"'), 'hazard node_name'],
    [TELMATE, qemu('target_node = "pve-01"; name = "a.example.com"')],
  ],
  'core/prefix-missing': [
    [TELMATE, qemu('ipconfig1 = "ip=192.0.2.10,gw=192.0.2.1"'), 'hazard ipconfig1'],
    [TELMATE, lxc('network { ip6 = "2001:db8::1" }'), 'hazard network[0].ip6'],
    [BPG, ipv4('192.0.2.10'), 'hazard initialization[0].ip_config[0].ipv4[0].address'],
    [TELMATE, qemu('ipconfig0 = "gw=192.0.2.1,ip=192.0.2.10/24,ip6=auto"')],
    [BPG, ipv4('dhcp')],
  ],
  'core/ssh-key-invalid': [
    [TELMATE, qemu('sshkeys = "~/.ssh/id_rsa.pub"'), 'hazard sshkeys'],
    [
      BPG,
      vm('initialization { user_account { keys = ["-----BEGIN RSA PRIVATE KEY-----zq-secret"] } }'),
      'hazard initialization[0].user_account[0].keys[0]',
    ],
    [TELMATE, qemu('sshkeys = "ssh-ed25519 AAAA/b from key.pub"')],
  ],
  'core/provisioner-without-host': [
    [TELMATE, qemu('provisioner "remote-exec" { inline = [] }'), 'hazard null'],
    [TELMATE, qemu('connection { host = "a" }; provisioner "file" { source = "a" }')],
    [TELMATE, qemu('provisioner "file" { connection { host = "a" } }; provisioner "local-exec" { command = "a" }')],
  ],
  'bpg/needs-ssh': [
    [BPG, TOKEN + SNIPPET, 'real content_type'],
    [
      BPG,
      provider('api_token = var.v; ssh { agent = true }') + variable() + vm('disk { file_id = var.v }'),
      'real disk[0].file_id',
    ],
    [BPG, provider('api_token = var.v; ssh { username = var.v }') + variable() + SNIPPET],
    [BPG, ROOT + SNIPPET],
    [BPG, provider('insecure = true') + SNIPPET],
    [BPG, TOKEN + file('content_type = "iso"') + vm('disk { import_from = var.v }')],
  ],
  'bpg/file-name-refused': [
    [BPG, image(''), 'hazard url'],
    [BPG, image('file_name = "b.raw"'), 'hazard file_name'],
    [BPG, image('file_name = "b.qcow2.IMG"')],
    [BPG, image('file_name = var.v') + variable()],
    [BPG, download('content_type = "iso"; url = "https://a/latest?arch=amd64"')],
  ],
  'bpg/format-refused': [
    ['bpg@0.68.1', vm('disk { interface = "scsi0" }'), 'hazard disk[0].file_format'],
    [BPG, vm('disk { datastore_id = "local-zfs"; file_format = "qcow2" }'), 'hazard disk[0].file_format'],
    [BPG, vm('disk { interface = "scsi0" }')],
    [
      'bpg@0.68.1',
      vm('disk { datastore_id = "nfs" }; disk { datastore_id = var.v }; disk { file_id = var.v }') + variable(),
    ],
  ],
  'telmate/rootfs-missing': [
    [TELMATE, lxc('clone = "9000"'), 'hazard clone'],
    [TELMATE, lxc('clone = "9000"; rootfs { size = "8G" }')],
    [TELMATE, lxc('ostemplate = "local:vztmpl/a.tar.zst"')],
  ],
  'telmate/pool-refused': [
    ['telmate@3.0.1-rc1', qemu('clone = "a"; pool = "lab"'), 'hazard pool'],
    ['telmate@3.0.1-rc4', qemu('clone = "a"; pool = "lab"')],
  ],
};

const ofRule = (findings, id) => findings.filter(({ rule }) => rule === id);

describe.each(Object.entries(CASES))('%s', (id, cases) => {
  test.each(cases.map(([release, hcl, expected]) => ({ release, hcl, expected })))(
    '%#: $expected',
    async ({ release, hcl, expected }) => {
      const found = ofRule((await lintHcl(hcl, release)).findings, id);
      expect(found.map(({ verdict, path }) => `${verdict} ${path}`)).toEqual(expected ? [expected] : []);
      expect(JSON.stringify(found)).not.toContain('zq-secret');
    },
  );
});

test('a guest that exists is not created again', async () => {
  const state = stateWith(['proxmox_virtual_environment_container', 'a', { id: '1' }]);
  expect(ofRule((await lintHcl(TOKEN + KEYCTL, BPG, { state })).findings, 'core/needs-root')).toEqual([]);
});

test.each([
  ['2.9.14', qemu(), /crashes on Proxmox VE 8\.1/],
  ['3.0.1-rc6', qemu(), /cannot log in to Proxmox VE 9/],
  ['3.0.2-rc03', provider('pm_minimum_permission_check = false') + qemu(), /^$/],
  ['3.0.2-rc04', qemu(), /^$/],
])('a notice names the clusters on which %s fails', async (version, hcl, notice) => {
  const { notices } = await lintConfig(
    [scratchFolder({ 'main.tf': hcl.startsWith('provider') ? hcl : PM_TOKEN + hcl })],
    { named: [{ source: 'telmate', version }], env: {} },
  );
  expect(notices.join()).toMatch(notice);
});

describe('through modules', () => {
  const SOURCE = 'terraform {\nrequired_providers {\nproxmox = { source = "bpg/proxmox" }\n}\n}\n';
  const call = (more = '') => `module "m" {\nsource = "./m"\n${more}\n}\n`;
  const lint = async (files, id) => ofRule((await lintConfig([scratchFolder(files)], { env: {} })).report.findings, id);

  test('a resource has the login of the block that it is passed', async () => {
    const root = SOURCE + TOKEN + provider('alias = "root"; username = "root@pam"; password = var.v');
    const found = (more) => lint({ 'main.tf': root + call(more), 'm/main.tf': SOURCE + KEYCTL }, 'core/needs-root');
    expect(await found('')).toHaveLength(1);
    expect(await found('providers = { proxmox = proxmox }')).toHaveLength(1);
    expect(await found('providers = { proxmox = proxmox.root }')).toEqual([]);
  });

  test('a provider block has one finding, on its own line, and a tfvars file counts', async () => {
    const files = {
      'main.tf': provider('endpoint = var.v') + variable('default = "https://a"') + SOURCE + vm() + call(),
      'm/main.tf': SOURCE + container(),
      'terraform.tfvars': 'v = "pve"',
    };
    expect(await lint(files, 'core/api-url')).toMatchObject([{ address: 'provider.proxmox', location: { line: 2 } }]);
  });

  test('a called module must name the source that its caller names', async () => {
    const found = (outer, inner) =>
      lint({ 'main.tf': outer + call(), 'm/main.tf': inner + vm() + container() }, 'core/provider-source-missing');
    expect(await found(SOURCE, '')).toMatchObject([{ verdict: 'hazard' }]);
    expect(await found(SOURCE, SOURCE)).toEqual([]);
    expect(await found('', '')).toEqual([]);
  });
});
