// What a Proxmox VE cluster does to guest configurations, without any real guests.
// The world is plain JSON; `journal` lists every effect a user would care about.

/* eslint @typescript-eslint/no-unused-vars: [error, { ignoreRestSiblings: true }] -- Drops the parameters that PVE does not store. */

export class ApiError extends Error {
  constructor(message, status = 500, errors) {
    super(message);
    Object.assign(this, { status, errors });
  }
}

const DRIVE = /^(ide|sata|scsi|virtio|efidisk|tpmstate)\d+$/;
const MOUNT = /^(rootfs|mp\d+)$/;
const NIC_MODELS = /^(virtio|e1000.*|rtl8139|vmxnet3|i825.*|ne2k_.*|pcnet)$/;
const LIVE =
  /^(description|hookscript|lock|migrate_\w+|name|onboot|protection|shares|startup|tags|vmstatestorage|ci\w+|ipconfig\d+|nameserver|searchdomain|sshkeys|cpuunits|cpulimit|unused\d+)$/;
const LIVE_LXC =
  /^(description|hookscript|lock|hostname|onboot|protection|startup|tags|cores|cpuunits|cpulimit|memory|swap|net\d+|unused\d+)$/;
// An empty value for one of these is kept, and reads back as one space.
const KEEPS_BLANK =
  /^(args|boot|cicustom|ciuser|features|hotplug|ipconfig\d+|machine|nameserver|searchdomain|smbios1|tags|vga)$/;
// Values that a VM's schema turns down, by setting.
const MALFORMED = [
  [/^(bootdisk|cpu|hookscript|scsihw|startup)$/, /^$/],
  [/^name$/, /^$|[^a-z\d.-]|(^|\.)[.-]|[.-](\.|$)/i],
  [/^tags$/, /[^\w+.;, -]/],
  [/^(ide|sata)\d/, /(^|,)iothread=/],
  [/^virtio\d/, /(^|,)ssd=/],
  [/^net\d/, /(^|,)tag=0(,|$)|=\w[13579bdf](:\w\w){5}/i],
];
const NEEDS_RESTART = ['aio', 'cache', 'discard', 'iothread', 'product', 'queues', 'ro', 'ssd', 'vendor'];
const MAC = /(\w\w:){5}\w\w/;
const UNITS = { K: 2 ** 10, M: 2 ** 20, G: 2 ** 30, T: 2 ** 40 };

export const bytes = (size) => Number.parseFloat(size) * (UNITS[String(size).slice(-1).toUpperCase()] ?? 1);
const printSize = (n) => {
  const unit = ['T', 'G', 'M', 'K'].find((u) => n % UNITS[u] === 0);
  return unit ? `${n / UNITS[unit]}${unit}` : String(n);
};
const flag = (v) => ({ true: '1', false: '0', yes: '1', no: '0' })[v] ?? v;

export function parseProps(text, defaultKey) {
  return Object.fromEntries(
    String(text)
      .split(',')
      .filter(Boolean)
      .map((part) => {
        const at = part.indexOf('=');
        return at < 0 ? [defaultKey, part] : [part.slice(0, at), flag(part.slice(at + 1))];
      }),
  );
}
const printProps = (head, { mp, ...props }) =>
  [
    head,
    ...(mp ? [`mp=${mp}`] : []),
    ...Object.keys(props)
      .sort()
      .map((k) => `${k}=${props[k]}`),
  ].join(',');
const parseDrive = (text) => {
  const { volume, file, ...props } = parseProps(text, 'file');
  return { file: volume ?? file, ...props };
};
const printDrive = ({ file, ...props }) => printProps(file, props);
const isCloudInit = (drive) => /cloudinit(\.\w+)?$/.test(drive.file);
const isData = (drive) => drive.media !== 'cdrom' && !isCloudInit(drive);
const formatOf = (volume) => /\.(qcow2|vmdk)$/.exec(volume)?.[1] ?? 'raw';
const bootOrder = (config) =>
  /order=([^,]*)/
    .exec(config.boot ?? '')?.[1]
    .split(';')
    .filter(Boolean) ?? [];
const printOrder = (devices) => (devices.length ? `order=${devices.join(';')}` : ' ');
const bootDisks = (config) =>
  /^(legacy=)?[acdn]*(,|$)/.test(config.boot ?? '') ? [config.bootdisk] : bootOrder(config);
const hotplugs = ({ hotplug = '1' }, feature) => (hotplug === '1' ? 'network,disk,usb' : hotplug).includes(feature);
const slotsOf = (section) =>
  Object.entries(section)
    .filter(([k, v]) => v && (DRIVE.test(k) || MOUNT.test(k)))
    .map(([k, v]) => [k, parseDrive(v)]);
const invalid = (errors) => new ApiError('Parameter verification failed.', 400, errors);

/** Why a running VM rejects this drive change, if it does. */
function unplugError({ status, config }, key, value) {
  if (status !== 'running' || !/^(ide|sata|scsi|virtio)\d/.test(key) || !config[key]) return;
  const [before, after] = [parseDrive(config[key]), value && parseDrive(value)];
  const fixed = /^(ide|sata)/.test(key);
  if (after && (before.media === 'cdrom') !== (after.media === 'cdrom')) return 'unable to change media type';
  if (!hotplugs(config, 'disk') || (after ? !isData(before) || before.file === after.file : fixed)) return;
  if (bootDisks(config).includes(key)) return `can't unplug bootdisk '${key}'`;
  if (fixed) return `can't unplug device '${key}'`;
}

export class World {
  constructor(data) {
    this.data = { pools: {}, ha: {}, guests: {}, journal: [], ...data };
  }

  note(vmid, effect, detail) {
    this.data.journal.push({ vmid: Number(vmid), effect, ...(detail && { detail }) });
  }

  guest(vmid, type) {
    const guest = this.data.guests[vmid];
    if (!guest || (type && guest.type !== type)) {
      throw new ApiError(
        `Configuration file 'nodes/pve/${type === 'lxc' ? 'lxc' : 'qemu-server'}/${vmid}.conf' does not exist`,
      );
    }
    return guest;
  }

  /** A step of a case: what an administrator does in the interface. */
  perform({ pve, guest, call }) {
    if (pve) this.data.version = pve;
    if (guest) Object.assign(this.guest(guest[0]), guest[1]);
    if (call) this[call[0]](...call.slice(1));
  }

  nextId(from = 100) {
    let vmid = Number(from);
    while (this.data.guests[vmid]) vmid++;
    return vmid;
  }

  add(vmid, type, node, pool) {
    if (this.data.guests[vmid]) throw new ApiError(`VM ${vmid} already exists`);
    if (pool && !this.data.pools[pool]) throw new ApiError(`pool '${pool}' does not exist`);
    this.note(vmid, 'create');
    return (this.data.guests[vmid] = { type, node, ...(pool && { pool }), status: 'stopped', config: {}, pending: {} });
  }

  volumeName(vmid, storage, suffix, format) {
    const type = this.data.storages[storage]?.type;
    if (!type) throw new ApiError(`storage '${storage}' does not exist`);
    const inFiles = ['dir', 'nfs'].includes(type);
    const guest = this.guest(vmid);
    const taken = [guest.config, guest.pending]
      .flatMap(Object.values)
      .filter((v) => v?.startsWith(`${storage}:`))
      .join(',');
    const prefix = guest.type === 'lxc' && type === 'zfspool' ? 'subvol' : 'vm';
    for (let n = 0; ; n++) {
      const name = `${prefix}-${vmid}-${suffix ?? `disk-${n}`}`;
      // Each format has its own numbers.
      const file = inFiles ? `${name}.${format ?? 'raw'}` : name;
      if (suffix || !new RegExp(`${file}\\b`).test(taken)) return `${storage}:${inFiles ? `${vmid}/` : ''}${file}`;
    }
  }

  /** Every guest volume, as a storage lists it. */
  volumes() {
    return Object.entries(this.data.guests).flatMap(([vmid, { config, pending }]) =>
      [...Object.entries(config), ...Object.entries(pending)]
        .filter(([key, value]) => value && (DRIVE.test(key) || MOUNT.test(key) || key.startsWith('unused')))
        .map(([, value]) => parseDrive(value))
        .filter((drive) => drive.file.includes(':') && (isData(drive) || isCloudInit(drive)))
        .map(({ file, size = '4M' }) => ({
          volid: file,
          vmid: Number(vmid),
          content: 'images',
          format: /\.(qcow2|vmdk)$/.exec(file)?.[1] ?? 'raw',
          size: bytes(size),
        })),
    );
  }

  /** A fresh address: never the one this NIC has now. */
  mac(vmid, key) {
    const { config, pending } = this.guest(vmid);
    const old = MAC.exec(pending[key] ?? config[key] ?? '')?.[0];
    const last = old ? Number.parseInt(old.slice(-2), 16) + 32 : Number(/\d+/.exec(key)[0]);
    const tail = [vmid >> 8, vmid, last].map((b) => (b & 255).toString(16).padStart(2, '0'));
    return `BC:24:11:${tail.join(':')}`.toUpperCase();
  }

  /** Turns `storage:size` and `storage:cloudinit` requests into volumes, as saving a drive does. */
  allocate(vmid, key, text) {
    const guest = this.guest(vmid);
    const drive = parseDrive(text);
    const [storage, rest] = drive.file.split(':');
    if (/^(none|cdrom)$/.test(drive.file)) {
      const { size, ...props } = drive;
      return printDrive({ media: 'cdrom', ...props });
    }
    const isNew = /^(cloudinit|[\d.]+)$/.test(rest ?? '');
    const type = this.data.storages[storage]?.type;
    if (drive.format && !isNew && type && drive.format !== formatOf(drive.file)) {
      throw new ApiError(
        `drive '${key}' - volume '${drive.file}' - 'format=${drive.format}' option different from storage format '${formatOf(drive.file)}'`,
      );
    }
    if (isNew && /^(lvmthin|zfspool)$/.test(type) && (drive.format ?? 'raw') !== 'raw')
      throw new ApiError(`unsupported format '${drive.format}'`);
    if (isCloudInit(drive)) {
      const attached = [guest.config, guest.pending].flatMap(slotsOf).filter(([, d]) => isCloudInit(d));
      const other = attached.find(([k]) => k !== key);
      if (other) throw new ApiError(`${key} - cloud-init drive is already attached at '${other[0]}'`);
      if (rest !== 'cloudinit') return printDrive({ ...drive, size: '4M' });
      const file = this.volumeName(vmid, storage, 'cloudinit', drive.format ?? 'qcow2');
      if (attached.some(([, d]) => d.file === file) || guest.orphans?.includes(file))
        throw new ApiError(`volume '${file}' already exists`);
      this.note(vmid, 'cloudinit-created', key);
      return printDrive({ file, media: 'cdrom' });
    }
    if (/^\d+(\.\d+)?$/.test(rest ?? '')) {
      const { format, 'import-from': source, ...props } = drive;
      const firmware = key === 'efidisk0' && /^(zfspool|rbd)$/.test(type) ? '1M' : '4M';
      const size = source
        ? '2G'
        : /^(efidisk|tpmstate)/.test(key)
          ? firmware
          : printSize(Math.round(Number(rest) * UNITS.G));
      this.note(vmid, 'disk-created', key);
      const file = this.volumeName(vmid, storage, undefined, format);
      delete guest.sizes?.[file];
      return printDrive({ ...props, file, size });
    }
    if (drive.media === 'cdrom' && rest?.startsWith('iso/')) {
      const iso = this.data.files?.find((f) => f.volid === drive.file);
      if (!iso) throw new ApiError(`volume '${drive.file}' does not exist`);
      return printDrive({ ...drive, size: printSize(iso.size) });
    }
    if (
      guest.type === 'qemu' &&
      type &&
      isData(drive) &&
      !this.volumes().some((v) => v.volid === drive.file) &&
      !guest.sizes?.[drive.file]
    ) {
      throw new ApiError(`volume ${drive.file} does not exist`);
    }
    // The size of an existing volume comes from storage, never from the request.
    const all = Object.values(this.data.guests);
    const size =
      all.map((g) => g.sizes?.[drive.file]).find(Boolean) ??
      all.flatMap((g) => slotsOf(g.config)).find(([, d]) => d.file === drive.file)?.[1].size;
    return printDrive({ ...drive, ...(size && { size }) });
  }

  normalise(vmid, key, value) {
    const guest = this.guest(vmid);
    if (DRIVE.test(key) || MOUNT.test(key)) return this.allocate(vmid, key, value);
    if (/^net\d+$/.test(key) && guest.type === 'lxc') {
      const { name, ...props } = parseProps(value, 'name');
      return printProps(`name=${name}`, { hwaddr: this.mac(vmid, key), type: 'veth', ...props });
    }
    if (/^net\d+$/.test(key)) {
      const { model, macaddr, ...props } = parseProps(value, 'model');
      const alias = Object.keys(props).find((k) => NIC_MODELS.test(k));
      const address = props[alias] || macaddr || this.mac(vmid, key);
      delete props[alias];
      return printProps(`${alias ?? model}=${address}`, props);
    }
    if (key === 'tags')
      return (
        [
          ...new Set(
            value
              .toLowerCase()
              .split(/[;, ]+/)
              .filter(Boolean),
          ),
        ]
          .sort()
          .join(';') || ' '
      );
    if (key === 'description') return value.trimEnd() + (guest.type === 'lxc' && value.trim() ? '\n' : '');
    if (key === 'cipassword') return '**********';
    if (key === 'cpuunits') return String(Math.min(Number(value), 10000));
    if (value === '' && KEEPS_BLANK.test(key)) return ' ';
    return flag(value);
  }

  /** Puts `value` (null deletes) into the live configuration. */
  commit(vmid, key, value) {
    const { config, pending } = this.guest(vmid);
    const old = config[key];
    delete pending[key];
    if (old === (value ?? undefined)) return;
    if (value && (DRIVE.test(key) || MOUNT.test(key))) {
      const back = Object.keys(config).find((k) => k.startsWith('unused') && config[k] === parseDrive(value).file);
      if (back) delete config[back];
    }
    if (value === null) delete config[key];
    else config[key] = value;
    this.note(vmid, 'config', `${key}: ${old ?? '(unset)'} -> ${value ?? '(unset)'}`);
    if (old === undefined) return;
    if (/^unused\d+$/.test(key)) return this.note(vmid, 'disk-destroyed', old);
    if (!DRIVE.test(key) && !MOUNT.test(key)) return;
    if (value === null || parseDrive(value).file !== parseDrive(old).file) this.release(vmid, key, parseDrive(old));
  }

  /** What becomes of a volume that has left its slot. */
  release(vmid, key, drive) {
    const guest = this.guest(vmid);
    if (isCloudInit(drive)) return this.note(vmid, 'cloudinit-destroyed', key);
    if (!isData(drive) || !drive.file.includes(':')) return;
    if ([guest.config, guest.pending].flatMap(slotsOf).some(([, d]) => d.file === drive.file)) return;
    this.note(vmid, 'disk-detached', `${key} ${drive.file}`);
    if (guest.type === 'qemu' && !new RegExp(`-${vmid}-[^/]*$`).test(drive.file)) return;
    let n = 0;
    while (guest.config[`unused${n}`]) n++;
    guest.config[`unused${n}`] = drive.file;
    (guest.sizes ??= {})[drive.file] ??= drive.size;
  }

  /** `config` is the configuration before the request. */
  appliesLive({ status, type }, config, key, value) {
    const old = config[key];
    if (status !== 'running') return true;
    if (type === 'lxc') return LIVE_LXC.test(key) || (/^mp\d/.test(key) && !old);
    if (LIVE.test(key)) return true;
    const same = (parse, props) => props.every((p) => parse(old)[p] === parse(value)[p]);
    if (key === 'hotplug') return !/cpu|memory/.test(`${old} ${value}`);
    if (key === 'balloon') return (old === '0') === (value === '0');
    if (key === 'memory') return hotplugs(config, 'memory');
    if (key === 'vcpus') return hotplugs(config, 'cpu');
    if (key === 'tablet') return hotplugs(config, 'usb');
    if (/^usb\d/.test(key)) return hotplugs(config, 'usb') && /^(l26|win(8|10|11))$/.test(config.ostype);
    if (key === 'agent') {
      const agent = (text) => (parseProps(text, 'enabled').enabled === '1' ? parseProps(text, 'enabled') : {});
      return Boolean(old && old !== '0' && value) && same(agent, ['enabled', 'type', 'freeze-fs-on-backup']);
    }
    if (/^net\d/.test(key)) {
      const nic = (text) => ({ ...parseProps(text), device: text.split(',')[0], bridged: text.includes('bridge=') });
      return (
        hotplugs(config, 'network') ||
        (Boolean(old && value) && nic(old).bridged && same(nic, ['device', 'bridged', 'queues', 'mtu']))
      );
    }
    if (!/^(ide|sata|scsi|virtio)\d/.test(key)) return false;
    const pluggable = /^(scsi|virtio)/.test(key) && hotplugs(config, 'disk');
    if (value === null || !old) return pluggable;
    if (!isData(parseDrive(old))) return true;
    return same(parseDrive, ['file']) ? same(parseDrive, NEEDS_RESTART) : pluggable;
  }

  /** Refusals that come before anything is written. */
  validate(vmid, params, deletes) {
    const { type, config, pending } = this.guest(vmid);
    if (type === 'lxc') {
      const drive = [...deletes.filter((k) => config[k] ?? pending[k]), ...Object.keys(params)].find(
        (k) => MOUNT.test(k) || k.startsWith('unused'),
      );
      if (drive && config.protection === '1') {
        throw new ApiError(
          `can't ${drive in params ? `update CT ${vmid}` : 'remove'} drive '${drive}' - protection mode enabled`,
        );
      }
      const required = deletes.find((k) => /^(memory|rootfs|ostype)$/.test(k));
      if (required) throw new ApiError(`unable to delete required option '${required}'`);
      return;
    }
    const malformed = Object.keys(params).filter((key) =>
      MALFORMED.some(([keys, values]) => keys.test(key) && values.test(params[key])),
    );
    if (malformed.length) throw invalid(Object.fromEntries(malformed.map((key) => [key, 'invalid format'])));
    const keys = decodeURIComponent(params.sshkeys ?? '')
      .split('\n')
      .filter((line) => line.trim());
    if (keys.some((line) => !/(^|\s)(ssh|ecdsa|sk)-\S+ AAAA[\w+/=]{60,}(\s|$)/.test(line)))
      throw new ApiError('SSH public key validation error');
    if ('ostype' in params && !/^(other|wxp|w2k[38]?|wvista|win(7|8|10|11)|l2[46]|solaris)$/.test(params.ostype)) {
      throw invalid({ ostype: `value '${params.ostype}' does not have a value in the enumeration` });
    }
    if (Number.parseInt(this.data.version) < 8) {
      if ('ciupgrade' in params)
        throw invalid({
          ciupgrade: 'property is not defined in schema and the schema does not allow additional properties',
        });
      if (deletes.includes('ciupgrade')) throw invalid({ delete: "unknown option 'ciupgrade'" });
    }
  }

  since(release) {
    return this.data.version.localeCompare(release, 'en', { numeric: true }) >= 0;
  }

  /** The `machine` setting that ties a Windows guest to the installed QEMU, if it names no version itself. */
  pinned({ ostype = '', machine }) {
    const board = { pc: 'i440fx', q35: 'q35' }[machine?.trim() || 'pc'];
    const [, qemu] = [
      ['9', '10.0'],
      ['8.4', '9.2+pve1'],
      ['8', '9.0'],
      ['0', '7.2'],
    ].find(([release]) => this.since(release));
    return board && ostype.startsWith('w') ? { machine: `pc-${board}-${qemu}` } : {};
  }

  /** Works out the new value of each key in `staged`. A refusal here comes after part of the request was saved. */
  stage(vmid, staged, params, deletes, creating) {
    const guest = this.guest(vmid);
    let order = bootOrder(guest.config);
    for (const key of deletes.filter((k) => guest.config[k] ?? guest.pending[k])) {
      if (guest.config.protection === '1' && (DRIVE.test(key) || key.startsWith('unused')))
        throw new ApiError(`can't remove drive '${key}' - protection mode enabled`);
      const waiting = !guest.config[key] && guest.pending[key];
      delete guest.pending[key];
      if (waiting && DRIVE.test(key)) this.release(vmid, key, parseDrive(waiting));
      staged[key] = null;
      if (order.includes(key)) staged.boot = printOrder((order = order.filter((d) => d !== key)));
    }
    for (const device of creating ? [] : bootOrder(params)) {
      if (deletes.includes(device) || !(params[device] ?? guest.pending[device] ?? guest.config[device]))
        throw new ApiError(`invalid bootorder: device '${device}' does not exist'`);
    }
    for (const [key, raw] of Object.entries(params)) {
      const asSent = creating && key === 'tags' && guest.type === 'qemu' && raw;
      // Staged at once, so that two new disks in one request get different volume names.
      const value = (guest.pending[key] = asSent || this.normalise(vmid, key, raw));
      staged[key] = value === '' ? null : value;
      const drive = DRIVE.test(key) && parseDrive(value);
      // With `boot` in the same request, PVE keeps either that or the old order plus this drive, by chance.
      if (
        drive &&
        drive.media === 'cdrom' &&
        !isCloudInit(drive) &&
        order.length &&
        !order.includes(key) &&
        !params.boot
      ) {
        staged.boot = printOrder((order = [...order, key]));
      }
    }
  }

  update(vmid, request, creating) {
    const guest = this.guest(vmid);
    const { delete: removals = '', digest, skiplock, force, background_delay, vmid: _, cdrom, ...params } = request;
    if (cdrom) params.ide2 = `${cdrom},media=cdrom`;
    const deletes = removals
      .split(/[,; ]+/)
      .filter(Boolean)
      .map((k) => (k === 'cdrom' ? 'ide2' : k));
    if (!deletes.length && !Object.keys(params).length) throw new ApiError('no options specified');
    const both = deletes.find((k) => k in params);
    if (both) throw invalid({ delete: `you can't use '-${both}' and -delete ${both}' at the same time` });
    this.validate(vmid, params, deletes);
    const wanted = (key) => params[key] ?? guest.pending[key] ?? guest.config[key];
    if (!creating && 'unprivileged' in params) throw new ApiError("unable to modify read-only option: 'unprivileged'");
    if (!creating && (params.memory || params.balloon) && Number(wanted('balloon')) > Number(wanted('memory') ?? 512)) {
      throw new ApiError('balloon value too large (must be smaller than assigned memory)');
    }
    // Any request that names a Windows type pins the machine, even if the type stays the same.
    if (
      !creating &&
      this.since('8.4') &&
      !('machine' in params || 'machine' in guest.pending || deletes.includes('machine'))
    ) {
      Object.assign(params, this.pinned({ ostype: params.ostype, machine: guest.config.machine }));
    }
    // An empty key list is accepted, but does not survive being saved: the old keys stay.
    if (params.sshkeys === '') delete params.sshkeys;

    const staged = {};
    const before = { ...guest, config: { ...guest.config } };
    try {
      this.stage(vmid, staged, params, deletes, creating);
    } catch (error) {
      // PVE saves a VM's request key by key, deletions first, and takes nothing back. What is saved waits for the next stop.
      // It goes through the other settings in no fixed order, so some of those may be left too.
      for (const [key, value] of creating || guest.type === 'lxc' ? [] : Object.entries(staged)) {
        if (value === null && /^(tags|unused\d+)$/.test(key)) this.commit(vmid, key, null);
        else if (value !== (guest.config[key] ?? null))
          this.note(
            vmid,
            'pending',
            `${key}: ${guest.config[key] ?? '(unset)'} -> ${(guest.pending[key] = value) ?? '(unset)'}`,
          );
        else delete guest.pending[key];
      }
      throw error;
    }
    if ('cipassword' in params) {
      if (guest.config.cipassword && guest.password !== undefined && guest.password !== params.cipassword)
        this.note(vmid, 'config', 'cipassword: changed');
      guest.password = params.cipassword;
    }
    if (bootOrder(params).length && guest.config.bootdisk && !params.bootdisk) staged.bootdisk = null;
    const errors = {};
    for (const [key, value] of Object.entries(staged)) {
      const problem = unplugError(before, key, value);
      if (problem) errors[key] = `hotplug problem - ${problem}`;
      if (problem || (value !== (guest.config[key] ?? null) && !this.appliesLive(guest, before.config, key, value))) {
        this.note(
          vmid,
          'pending',
          `${key}: ${guest.config[key] ?? '(unset)'} -> ${(guest.pending[key] = value) ?? '(unset)'}`,
        );
        continue;
      }
      // A running VM only swaps the medium. The cloud-init volume stays on its storage, and blocks a new one of that name.
      const [old, next] = [guest.config[key], value].map((text) => text && DRIVE.test(key) && parseDrive(text));
      if (guest.status === 'running' && old && next && isCloudInit(old) && ![old.file, 'none'].includes(next.file))
        (guest.orphans ??= []).push(old.file);
      this.commit(vmid, key, value);
    }
    // The rest of the request has been applied, and the rejected change waits for the next stop.
    if (Object.keys(errors).length) throw invalid(errors);
  }

  identify(vmid) {
    const uuid = (n) => `00000000-0000-4000-800${n}-${String(vmid).padStart(12, '0')}`;
    Object.assign(this.guest(vmid).config, {
      smbios1: `uuid=${uuid(0)}`,
      vmgenid: uuid(1),
      meta: 'creation-qemu=8.0.2,ctime=1700000000',
    });
  }

  create(type, node, { vmid, pool, start, ...params }) {
    const guest = this.add(vmid, type, node, pool);
    if (type === 'lxc') {
      const {
        ostemplate,
        password,
        'ssh-public-keys': keys,
        storage = 'local',
        unique,
        restore,
        'ignore-unpack-errors': lax,
        bwlimit,
        ...rest
      } = params;
      this.update(
        vmid,
        {
          arch: 'amd64',
          ostype: 'debian',
          hostname: `CT${vmid}`,
          memory: '512',
          swap: '512',
          rootfs: `${storage}:4`,
          ...rest,
        },
        true,
      );
    } else {
      this.identify(vmid);
      try {
        this.update(vmid, params, true);
      } catch (error) {
        delete this.data.guests[vmid];
        this.data.journal.length = this.data.journal.findLastIndex(
          (e) => e.vmid === Number(vmid) && e.effect === 'create',
        );
        throw error;
      }
      Object.assign(guest.config, this.pinned(guest.config));
      const keys = ['ide', 'scsi', 'virtio', 'sata', 'net']
        .flatMap((bus) => Array.from({ length: 32 }, (_, n) => bus + n))
        .filter((k) => guest.config[k]);
      const first = (data) => keys.find((k) => DRIVE.test(k) && isData(parseDrive(guest.config[k])) === data);
      guest.config.boot ??= printOrder(
        [first(true), first(false), keys.find((k) => k.startsWith('net'))].filter(Boolean),
      );
    }
    if (flag(start) === '1') this.power(vmid, 'start');
  }

  clone(sourceId, { newid, name, hostname, target, pool, full, storage, description }) {
    const source = this.guest(sourceId);
    const { template, ...config } = source.config;
    const linked = template === '1' && flag(full) !== '1';
    const shared = (id) => this.data.storages[id]?.shared;
    if (target && target !== source.node) {
      if (storage && !shared(storage)) throw new ApiError(`can't clone to non-shared storage '${storage}'`);
      if (slotsOf(config).some(([, d]) => isData(d) && !shared(d.file.split(':')[0])))
        throw new ApiError(`can't clone VM to node '${target}' (VM uses local storage)`);
    }
    if (linked && storage) throw new ApiError("parameter 'storage' not allowed for linked clones");
    const guest = this.add(newid, source.type, target ?? source.node, pool);
    for (const key of Object.keys(config)
      .filter((k) => !k.startsWith('unused'))
      .sort()) {
      const drive = (DRIVE.test(key) || MOUNT.test(key)) && parseDrive(config[key]);
      if (drive && (isData(drive) || isCloudInit(drive))) {
        const [from, base] = drive.file.split(':');
        const file = this.volumeName(
          newid,
          storage || from,
          isCloudInit(drive) ? 'cloudinit' : undefined,
          /\.(\w+)$/.exec(base)?.[1],
        );
        // A thin snapshot does not name its base, and TPM state is always copied.
        const based = linked && isData(drive) && key !== 'tpmstate0' && this.data.storages[from].type !== 'lvmthin';
        guest.config[key] = printDrive({
          ...drive,
          file: based ? file.replace(':', `:${base}/`) : file,
          ...(isCloudInit(drive) && { size: '4M' }),
        });
      } else {
        guest.config[key] = /^net\d/.test(key) ? config[key].replace(MAC, this.mac(newid, key)) : config[key];
      }
    }
    if (guest.type === 'qemu') name ||= `Copy-of-VM-${config.name ?? sourceId}`;
    Object.assign(
      guest.config,
      name && { name },
      hostname && { hostname },
      description && { description: this.normalise(newid, 'description', description) },
    );
    if (guest.type === 'qemu') this.identify(newid);
  }

  resize(vmid, { disk, size }) {
    const guest = this.guest(vmid);
    if (!guest.config[disk]) throw new ApiError(`disk '${disk}' does not exist`);
    const drive = parseDrive(guest.config[disk]);
    const now = bytes(guest.sizes?.[drive.file] ?? drive.size);
    const wanted = size.startsWith('+') ? now + bytes(size.slice(1)) : bytes(size);
    if (wanted < now) throw new ApiError('shrinking disks is not supported');
    if (wanted === now) return;
    const waiting = guest.pending[disk];
    this.commit(vmid, disk, printDrive({ ...drive, size: printSize(wanted) }));
    // A pending change survives, old `size=` and all.
    if (waiting !== undefined) guest.pending[disk] = waiting;
    if (waiting || guest.sizes?.[drive.file]) (guest.sizes ??= {})[drive.file] = printSize(wanted);
  }

  move(vmid, { disk, volume, storage, format }) {
    const { config, type, status } = this.guest(vmid);
    const key = disk ?? volume;
    if (key === 'tpmstate0' && status === 'running') throw new ApiError('cannot move TPM state while VM is running');
    const drive = parseDrive(config[key]);
    const was = /\.(raw|qcow2|vmdk)$/.exec(drive.file)?.[1];
    if (type === 'qemu' && drive.file.startsWith(`${storage}:`) && (!format || !was || was === format)) {
      throw new ApiError("you can't move to the same storage with same format");
    }
    config[key] = printDrive({
      ...drive,
      file: this.volumeName(vmid, storage ?? drive.file.split(':')[0], undefined, format),
    });
    this.note(vmid, 'disk-moved', `${key} ${drive.file} -> ${parseDrive(config[key]).file}`);
  }

  power(vmid, action) {
    const guest = this.guest(vmid);
    const [running, halts] = [guest.status === 'running', ['stop', 'shutdown'].includes(action)];
    if (running && action === 'start') throw new ApiError(`VM ${vmid} already running`);
    if (!running && (action === 'reboot' || (halts && guest.type === 'lxc')))
      throw new ApiError(`VM ${vmid} not running`);
    if (!running && halts) return;
    this.note(vmid, action);
    guest.status = halts ? 'stopped' : 'running';
    if (halts ? guest.type === 'lxc' : !['start', 'reboot'].includes(action)) return;
    for (const [key, value] of Object.entries(guest.pending)) this.commit(vmid, key, value);
  }

  destroy(vmid) {
    const guest = this.guest(vmid);
    if (guest.config.protection === '1') throw new ApiError(`can't remove VM ${vmid} - protection mode enabled`);
    if (guest.status === 'running') throw new ApiError(`VM ${vmid} is running - destroy failed`);
    delete this.data.guests[vmid];
    this.note(vmid, 'destroy');
  }
}
