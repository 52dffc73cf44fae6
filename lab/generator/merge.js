// Folds the bodies of similar guests into one block, as people do to avoid repeating themselves.
import { isBlock, isBody, keysOf, literal, raw } from './hcl.js';

// What people make an input even when all guests agree on it.
const OFTEN_INPUT =
  /^(size|storage|datastore_id|type|clone|target_node|node_name|memory|cores|bridge|sshkeys|keys|ssd|iothread|backup|cpu|desc|tags)$/;
const same = (values) => values.every((value) => literal(value) === literal(values[0]));

/** How the content of a dynamic block reads one field of its items. */
function field(r, iterator, key, column) {
  if (same(column) && r.chance(0.3)) return column[0];
  if (!column.includes(undefined)) return raw(`${iterator}.value.${key}`);
  return raw(r.pick(`lookup(${iterator}.value, "${key}", null)`, `try(${iterator}.value.${key}, null)`));
}

function dynamicList(r, key, lists, bind) {
  const iterator = r.maybe(0.15, 'item');
  const items = lists.flat();
  const content = Object.fromEntries(
    keysOf(items).map((name) => [
      name,
      field(
        r,
        iterator ?? key,
        name,
        items.map((item) => item[name]),
      ),
    ]),
  );
  if ('id' in content && r.chance(0.6)) content.id = raw(`${iterator ?? key}.key`);
  return { for_each: bind(`${key}s`, lists), iterator: iterator && raw(iterator), content };
}

/**
 * `bodies` has one entry for each guest, undefined where that guest lacks the block.
 * `bind(name, values)` stores one value for each guest, and returns the expression that reads it.
 */
export function merge(r, bodies, bind, prefix = '') {
  const merged = {};
  const ofPresent = (values) => values.filter((_, n) => bodies[n]);
  for (const key of keysOf(ofPresent(bodies))) {
    const column = bodies.map((body) => body?.[key]);
    const name = prefix + key;
    if (!column.some(isBlock)) {
      const values = ofPresent(column);
      if (values.every((value) => value?.length === 0)) continue;
      if (same(values) && !r.chance(OFTEN_INPUT.test(key) ? 0.35 : 0.06)) merged[key] = values[0];
      else if (values.every((value) => /^\d+G$/.test(value)) && r.chance(0.4))
        merged[key] = raw(
          `"\${${
            bind(
              `${name}_gb`,
              column.map((size) => size && Number.parseInt(size)),
            ).text
          }}G"`,
        );
      else if (
        values.every((value) => value === 0 || value === 1) &&
        /ssd|iothread|agent|replicate/.test(key) &&
        r.chance(0.4)
      )
        merged[key] = raw(`${bind(name, column.map(Boolean)).text} ? 1 : 0`);
      else merged[key] = bind(name, column);
      continue;
    }
    const lists = column.map((value) => [value ?? []].flat());
    const flat = column.some(Array.isArray) && lists.flat().every((item) => !Object.values(item).some(isBody));
    if (flat && r.chance(same(ofPresent(lists).map((list) => list.length)) ? 0.25 : 0.7)) {
      merged[`dynamic "${key}"`] = dynamicList(r, key, lists, bind);
      continue;
    }
    for (let n = 0; lists.some((list) => list[n]); n++) {
      const items = lists.map((list) => list[n]);
      // The names of inputs keep only the nearest block: `scsi0_size`, not the whole path.
      const label = /^(scsi|virtio|sata|ide)\d+_$/.test(prefix) ? prefix : `${key}${n || ''}_`;
      const content = merge(r, items, bind, label);
      if (ofPresent(items).every(Boolean)) merged[`${key}#${n}`] = content;
      else
        merged[`dynamic "${key}"#${n}`] = {
          for_each: raw(`${bind(`${label}enabled`, items.map(Boolean)).text} ? [1] : []`),
          content,
        };
    }
  }
  return merged;
}
