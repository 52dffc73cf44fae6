// The provider releases that cases are drawn from.

const VERSIONS = {
  telmate: ['2.9.11', '2.9.14', '3.0.1-rc1', '3.0.1-rc4', '3.0.1-rc6', '3.0.1-rc8', '3.0.2-rc04', '3.0.2-rc07'],
  bpg: ['0.46.6', '0.68.1', '0.82.0', '0.111.1'],
};

/** `name` is such as `bpg@0.82.0`. */
export function releaseOf(name) {
  const [family, version] = name.split('@');
  const since = (other) => VERSIONS[family].indexOf(version) >= VERSIONS[family].indexOf(other);
  // Telmate 2.x crashes on PVE 8.1 or later, and names a disk by its bus and its position in the list.
  const legacy = family === 'telmate' && !since('3.0.1-rc1');
  return {
    family,
    version,
    since,
    legacy,
    source: `${family}/proxmox`,
    pve: legacy ? '7.4.19' : '8.3.2',
    later: VERSIONS[family].filter((other) => !since(other)).map((other) => `${family}@${other}`),
  };
}

export const newestOf = (family) => `${family}@${VERSIONS[family].at(-1)}`;
