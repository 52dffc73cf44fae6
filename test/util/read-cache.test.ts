import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { ReadCache } from '../../src/util/read-cache.ts';
import { watchReads } from '../../src/util/reads.ts';

describe('watchReads', () => {
  const input = { name: 'a', disks: [{ size: 1 }, { size: 2 }], tags: { x: 1 }, none: null };

  it.each([
    ['a value', (it) => it.disks[1].size, { disks: [7, { size: 2 }, 8] }, { disks: [{ size: 1 }, { size: 3 }] }],
    ['a missing key', (it) => it.tags.y, { tags: { x: 2 } }, { tags: { x: 1, y: 0 } }],
    ['null', (it) => it.none, { tags: 1 }, { none: undefined }],
    ['a length', (it) => it.disks.length, { disks: [0, 0] }, { disks: [{ size: 1 }] }],
    ['whether it is a list', (it) => Array.isArray(it.tags), { tags: {} }, { tags: [] }],
    ['whether it is an object', (it) => typeof it.tags, { tags: {} }, { tags: null }],
    ['the keys', (it) => Object.keys(it.tags), { tags: { x: 2 } }, { tags: { x: 1, y: 1 } }],
    ['a key that is there', (it) => 'x' in it.tags, { tags: { x: 2, y: 1 } }, { tags: {} }],
    ['a key that is not', (it) => Object.hasOwn(it.tags, 'y'), { tags: {} }, { tags: { y: undefined } }],
    ['a copy', (it) => ({ ...it.tags }), { name: 'b' }, { tags: { x: 2 } }],
    [
      'a descriptor',
      (it) => Object.getOwnPropertyDescriptor(it.tags, 'x')?.enumerable,
      { tags: { x: 2 } },
      { tags: {} },
    ],
    ['a search', (it) => it.disks.some(({ size }) => size === 1), { disks: [{ size: 1 }, 0] }, { disks: [{}, {}] }],
    ['JSON', (it) => JSON.stringify(it.disks), { name: 'b' }, { disks: [{ size: 1 }, { size: 2, more: 1 }] }],
    ['a comparison', (it) => isDeepStrictEqual(it.disks, input.disks), { name: 'b' }, { disks: [{ size: 1 }, {}] }],
  ])('notes %s, and nothing else', (_, compute, same, different) => {
    const run = watchReads(input, compute);
    expect(run.result).toEqual(compute(input));
    expect(run.fits({ ...input, ...different })).toBe(false);
    expect(run.fits({ ...input, ...same })).toBe(true);
  });

  it.each([
    ['calls a method', (it) => it.names.has('a')],
    ['writes', (it) => it.list.push(1)],
    ['deletes', (it) => delete it.list],
  ])('lets nothing fit a function that %s', (_, compute) => {
    const make = () => ({ names: new Set(['a']), list: [] });
    const run = watchReads(make(), compute);
    expect(run.result).toBe(compute(make()));
    expect(run.fits(make())).toBe(false);
  });

  it('keeps one object the same by whichever way it is reached', () => {
    const shared = Object.freeze({ inner: {} });
    expect(watchReads({ one: shared, other: shared }, (it) => it.one.inner === it.other.inner).result).toBe(true);
  });
});

describe('ReadCache', () => {
  it('computes few of many inputs that come in a few forms', () => {
    const compute = vi.fn(({ size }) => size * 2);
    const cache = new ReadCache(compute);
    for (let id = 0; id < 1000; id++) expect(cache.get('', { id, size: id % 5 })).toBe((id % 5) * 2);
    expect(compute.mock.calls.length).toBeLessThan(100);
  });

  it('watches few of many inputs that all differ', () => {
    const inputs = Array.from({ length: 1000 }, (_, id) => ({ id }));
    const watched = [];
    const cache = new ReadCache((input: { id: number }) => {
      if (input !== inputs[input.id]) watched.push(input.id);
      return input.id;
    });
    for (const input of inputs) expect(cache.get('', input)).toBe(input.id);
    expect(watched).toEqual([7, 31, 127, 511]);
  });
});
