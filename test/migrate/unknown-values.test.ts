import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { estateCopy, migrateFolder, migrateModule } from '../support/migrations.ts';

const META_ARGUMENT = /^(count|for_each|iterator|ignore_changes|depends_on|provider)$/;

/** Passes every argument of an estate's guests through a function, and gives those that the migration then drops. */
async function droppedThrough(call: string, estate: string, to: string) {
  const dir = estateCopy(estate);
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.tf'));
  const keys = [];
  const wrap = (line, start, name, value) => {
    if (META_ARGUMENT.test(name) || value.startsWith('<<')) return line;
    keys.push(`"${name}${keys.length}"`);
    return `${start}${call}({ ${keys.at(-1)} = ${value} })[${keys.at(-1)}]`;
  };
  const read = (name) => readFileSync(join(dir, name), 'utf8');
  for (const name of names) {
    const wrapAll = (block) => block.replace(/^( +(\w+) *= )([^\n#]*[^\s#{[(])$/gm, wrap);
    writeFileSync(join(dir, name), read(name).replace(/^resource "proxmox.*?^}/gms, wrapAll));
  }
  const { files, blocked } = await migrateFolder(dir, { to });
  expect([blocked, keys.length > 10]).toEqual([[], true]);
  const after = names.map((name) => (files[name] ?? read(name)).replace(/#.*/g, '')).join();
  return keys.filter((key) => !after.includes(key));
}

test.each([
  ['bpg-installer-and-clone', 'bpg'],
  ['telmate-current', 'bpg'],
  ['telmate-dynamic-blocks', 'telmate'],
  ['telmate-module-for-each', 'bpg'],
  ['telmate-containers', 'bpg'],
])('%s to %s loses no expression for being unknown', async (estate, to) => {
  // Both return their argument, but tfpx knows only the first.
  const anyway = await droppedThrough('merge', estate, to);
  const dropped = await droppedThrough('ephemeralasnull', estate, to);
  // Under 2.x these two were on whatever they said. Only a known input can be made to say so; another gives way to `true`.
  expect(anyway).toEqual(expect.arrayContaining(dropped.filter((key) => !/^"(backup|replicate)\d/.test(key))));
});

test('a disk block stays although the only instance that is known makes a CD of it', async () => {
  const { hcl } = await migrateModule(
    `variable "media" {}
resource "proxmox_vm_qemu" "vm" {
  for_each    = { known = "cdrom", unknown = var.media }
  name        = each.key
  target_node = "pve1"
  disk {
    type    = "scsi"
    media   = each.value
    storage = "tank"
    size    = "8G"
  }
}
`,
    { to: 'bpg' },
  );
  expect(hcl).toContain('"tank"');
});
