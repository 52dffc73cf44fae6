import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { loadPlanContext } from '../../../src/api/lint/plan-context.ts';
import { readPlans } from '../../../src/api/lint/read-plans.ts';
import { withoutOwnKey } from '../../../src/hcl/address.ts';
import { ChangeJudge } from '../../../src/lint/plan/change-judge.ts';
import { guestKindOf } from '../../../src/providers/resource-types.ts';
import { moved } from '../../../src/rules/core/moved.ts';
import { valueAt, withValueAt } from '../../../src/util/attribute-path.ts';
import { ReadCache } from '../../../src/util/read-cache.ts';
import { casesIn } from '../../support/folders.ts';
import { lintMasked } from '../../support/masking.ts';
import { caseFolder, factsOf } from '../../support/plans.ts';

/** Enough for the cache to watch one and serve the next. */
const EQUAL = 10;
const NEAR_TWINS = 12;

afterEach(() => vi.restoreAllMocks());

function leavesOf(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([step, inner]) => leavesOf(inner, [...path, step]));
}

function another(value) {
  if (typeof value === 'number') return value + 1;
  if (typeof value !== 'string') return value === null ? null : !value;
  return /\d/.test(value) ? value.replace(/\d/, (digit) => `${(+digit + 1) % 10}`) : `${value}x`;
}

/** One value is another: on one side, or alike on both so that the plan shows the same lines. */
function nearTwin(change, [pick, how], edit = another) {
  const sides = [['before', 'after'], ['before', 'after'], ['before'], ['after']][how].filter((side) => change[side]);
  const isEdited = (value) => value !== undefined && edit(value) !== value;
  const leaves = leavesOf(change[sides[0]]).filter((path) => isEdited(valueAt(change[sides[0]], path)));
  const path = leaves[pick % leaves.length];
  const twin = { ...change };
  for (const side of path?.length ? sides : []) {
    const value = valueAt(change[side], path);
    if (value !== undefined) twin[side] = withValueAt(change[side], path, edit(value));
  }
  return twin;
}

function withText(change, edit) {
  const { before, after } = change;
  return { ...change, ...JSON.parse(edit(JSON.stringify({ before, after }))) };
}

const MAC = /(?:[\da-f]{2}:){5}[\da-f]{2}/gi;
const macsOf = ({ before, after }) => [...new Set(JSON.stringify([before, after]).match(MAC))];
const otherCase = (text) => (text === text.toUpperCase() ? text.toLowerCase() : text.toUpperCase());

/** Its own id, name, IP addresses, uuid and MAC addresses. Values that differed still do. */
function withOwnIdentity(change, id) {
  const own = (mac) =>
    `${mac.slice(0, 3)}${String(id)
      .padStart(4, '0')
      .replace(/.*(..)(..)/, '$1:$2')}${mac.slice(8)}`;
  return withText(change, (text) =>
    text
      .replace(/(?<=(?:qemu|lxc)\/|"vmid":|"id":"|(?:vm|subvol)-|[":/](?=\d+\/vm-))\d{3}\b/g, id)
      .replaceAll(`"vm_id":${change.before?.vm_id ?? change.after?.vm_id}`, (vmid) => vmid.replace(/\d{3}/, id))
      .replace(/(?<="(?:host)?name":")[\w-]+/g, `$&-${id}`)
      .replace(/192\.0\.2\./g, `10.${id % 256}.0.`)
      .replace(/0{8}(?=-0000-4000)/g, String(id).padStart(8, '0').slice(-8))
      .replace(MAC, own),
  );
}

const inText = (pattern, replacement) => (value) =>
  typeof value === 'string' ? value.replace(pattern, replacement) : value;

/** Edits of one value, which a renaming of the whole guest does not explain. */
const slipsOf = (change) => [
  inText(/(?<=vm-)\d+/, '777'),
  inText(/(?<=-disk-)\d+/, '7'),
  inText(MAC, otherCase),
  inText(MAC, (mac) => macsOf(change).find((other) => other !== mac) ?? `${mac.slice(0, -2)}77`),
  inText(MAC, (mac) => `03${mac.slice(2)}`),
  inText(/\b10\.\d+\.0\.\d+/, '10.7.7.7'),
  inText(/^[a-z][\w-]*-\d{3,}$/, '$&_'),
  (value) => (value === IDS[0] ? 777 : inText(new RegExp(`(?<=^|/)${IDS[0]}$`), '777')(value)),
];

/** Of several lengths, and the same as a usual memory size and a usual timeout. */
const IDS = [2048, 999, 1800, 999_999_999];

function identityTwins(change, picks) {
  const [guest, ...others] = IDS.map((id) => withOwnIdentity(change, id));
  const macs = macsOf(guest);
  const next = (mac) => macs[(macs.indexOf(mac) + 1) % macs.length];
  return [
    guest,
    ...others,
    ...slipsOf(guest).map((slip, at) => nearTwin(guest, picks[at], slip)),
    withText(guest, (text) => text.replace(MAC, () => macs[0])),
    { ...guest, after: withText(guest, (text) => text.replace(MAC, next)).after },
  ];
}

async function grown(name, file, vary) {
  const [plan] = await readPlans(join(caseFolder(name), file));
  const context = await loadPlanContext(plan, caseFolder(name));
  const originals = new Map();
  plan.changes = plan.changes.flatMap((change) =>
    [...Array(EQUAL).fill(change), ...vary(change)].map((copy, index) => {
      const address = `${withoutOwnKey(change.address)}["${originals.size} ${index}"]`;
      originals.set(address, change.address);
      return { ...copy, address };
    }),
  );
  return { plan, context: { ...context, configOf: (address) => context.configOf?.(originals.get(address)) } };
}

function expectSameWithoutCache({ plan, context }) {
  const cached = lintMasked(plan, context);
  const off = vi.spyOn(ReadCache.prototype, 'get').mockImplementation(function (_, input) {
    return this.compute(input);
  });
  const { judge } = ChangeJudge.prototype;
  const unshared = vi.spyOn(ChangeJudge.prototype, 'judge').mockImplementation(function (resource) {
    this.last.clear();
    return judge.call(this, resource);
  });
  const uncached = lintMasked(plan, context);
  off.mockRestore();
  unshared.mockRestore();
  expect(JSON.stringify(cached, null, 1)).toBe(JSON.stringify(uncached, null, 1));
  return cached;
}

const CASES = ['plans', 'generated-plans', 'resources', 'pulumi'].flatMap((folder) =>
  casesIn(folder).map((name) => (folder === 'plans' ? name : `${folder}/${name}`)),
);

describe('guests that are alike', () => {
  it.each(CASES.map((name, seed) => [name, seed]))('get the same report as each by itself: %s', async (name, seed) => {
    const stem = name.startsWith('pulumi/') ? 'preview' : 'plan';
    const picks = fc.sample(fc.tuple(fc.noBias(fc.nat()), fc.nat(3)), { seed, numRuns: NEAR_TWINS });
    const vary = (change) => [
      ...(guestKindOf(change.type) ? identityTwins(change, picks) : []),
      ...picks.map((pick) => nearTwin(change, pick)),
      { ...change, afterSensitive: true },
    ];
    // Every case as JSON, and in turn also with guest facts or as text.
    const ways = [['json'], ...(seed % 4 === 0 ? [['json', factsOf(name)]] : seed % 4 === 1 ? [['txt']] : [])];
    for (const [form, facts] of ways.filter(([form]) => existsSync(join(caseFolder(name), `${stem}.${form}`)))) {
      const { plan, context } = await grown(name, `${stem}.${form}`, vary);
      expectSameWithoutCache({ plan, context: { ...context, facts } });
    }
  });

  it.each([
    'telmate-memory-raised',
    'telmate-disk-list-order',
    'telmate-template-renamed',
    'telmate-nics-trade-macs',
    'bpg-disk-removed',
    'bpg-phantom-cdrom-and-speed',
  ])('are judged once, although each has its own id, name and addresses: %s', async (name) => {
    const others = (change) => Array.from({ length: 50 }, (_, index) => withOwnIdentity(change, 980 + index));
    const { plan, context } = await grown(name, 'plan.json', others);
    plan.changes = plan.changes.slice(0, EQUAL + 50);
    const rule = vi.spyOn(moved, 'checkPlan');
    lintMasked({ ...plan, changes: plan.changes.slice(0, 1) }, context);
    const runsForOne = rule.mock.calls.length;
    rule.mockClear();
    expect(lintMasked(plan, context).resources).toHaveLength(EQUAL + 50);
    expect(rule.mock.calls.length).toBeLessThan(EQUAL * runsForOne);
  });

  it('each get their own address in a command to copy', async () => {
    const { findings } = expectSameWithoutCache(await grown('telmate-tainted-replacement', 'plan.json', () => []));
    const tainted = findings.filter(({ rule }) => rule === 'core/tainted');
    expect(tainted).toHaveLength(EQUAL);
    for (const { address, help } of tainted) expect(help).toContain(`terraform untaint '${address}',`);
  });

  it('hide a value that only a later resource shows to be a secret', async () => {
    const { plan, context } = await grown('telmate-tags-case', 'plan.json', (change) => [
      { ...change, before: { ...change.before, cipassword: 'very-secret-tag' } },
    ]);
    for (const change of plan.changes) change.after = { ...change.after, tags: 'very-secret-tag' };
    const { resources } = expectSameWithoutCache({ plan, context });
    expect(resources[EQUAL - 1].effects).toContainEqual(expect.objectContaining({ after: '(sensitive value)' }));
  });
});

describe('a guest that differs from the others in its identity', () => {
  const [ONE, OTHER] = ['bc:24:11:00:00:0a', 'bc:24:11:00:00:0b'];
  const nics = (...macs) => ({ network: macs.map((macaddr) => ({ macaddr })) });
  const macsIn = ({ network }) => network.map(({ macaddr }) => macaddr);
  const hasTwins = ({ before }) => new Set(macsIn(before)).size === 1;
  const volume = (id) => ({ disk: [{ volume: `local:vm-${id}-disk-0` }] });
  const isOwner = (change) => change.before.disk[0].volume.includes(`-${change.vmid('before')}-`);
  const isTagged = ({ before }) => before.tags === before.ssh_host;

  // Each has what a rule says, the values of the usual guest, and those of the last.
  it.each([
    ['is quoted', ({ before }) => before.name, { name: 'web' }, { name: 'db-1' }],
    ['is quoted in capitals', ({ before }) => macsIn(before)[0].toUpperCase(), nics(ONE), nics(OTHER)],
    ['is also a size', ({ before }) => `${before.vmid} ${before.memory}`, { vmid: 512, memory: 512 }, { vmid: 513 }],
    ['is also an example', ({ before }) => `${before.vmid}, as in vm-100-disk-0`, { vmid: 100 }, { vmid: 101 }],
    ['is quoted in part', ({ before }) => before.name.slice(1), { name: 'web' }, { name: 'db' }],
    ['has one MAC twice', hasTwins, nics(ONE, OTHER), nics(OTHER, OTHER)],
    ['has no MAC twice', hasTwins, nics(ONE, ONE), nics(ONE, OTHER)],
    ['has a MAC in two spellings', hasTwins, nics(ONE, ONE), nics(OTHER, OTHER.replace(/b$/, 'B'))],
    ['has a multicast MAC', ({ before }) => macsIn(before)[0][1], nics(ONE), nics(`03${OTHER.slice(2)}`)],
    ["has another's volume", isOwner, { vmid: 100, ...volume(100) }, { vmid: 101 }],
    ['owns the volume that others borrow', isOwner, { vmid: 100, ...volume(101) }, { vmid: 101 }],
    ['has an id in an odd form', isOwner, { vmid: '0100', ...volume(101) }, volume(100)],
    ['has an address that is a tag', isTagged, { ssh_host: '10.0.0.1', tags: '10.0.0.2' }, { ssh_host: '10.0.0.2' }],
    [
      'has tags that sort otherwise',
      ({ before }) => `${before.name} ${before.tags.split(';').sort()}`,
      { tags: '10.0.0.1;10.0.0.2' },
      { tags: '10.0.0.3;10.0.0.2' },
    ],
    [
      'is a secret',
      (change) => change.show('before', ['name']),
      { name: 'web', token: 'other' },
      { name: 'db', token: 'db' },
    ],
    ['is too long to show', (change) => change.show('before', ['name']), { name: 'web' }, { name: 'a'.repeat(121) }],
    [
      'is sought in the plan',
      ({ plan, before }) => plan.changes.at(-1)?.before.name === before.name,
      { name: 'web' },
      { name: 'db' },
    ],
    ['is sought in the guest facts', (change) => change.cluster.has(change.before.vmid), { vmid: 777 }, { vmid: 100 }],
  ])('gets its own finding if it %s', async (what, says, usual, last) => {
    vi.spyOn(moved, 'checkPlan').mockImplementation((change, report) => {
      report.real({ message: String(says(change)), help: '' });
    });
    const { plan, context } = await grown('telmate-memory-raised', 'plan.json', (change) => [change]);
    for (const [at, change] of plan.changes.entries()) {
      const values = { ...usual, ...(at === EQUAL && last) };
      Object.assign(change, { before: { ...change.before, ...values }, after: { ...change.after, ...values } });
    }
    const facts = what.includes('facts') ? factsOf('telmate-memory-raised') : undefined;
    const { findings } = expectSameWithoutCache({ plan, context: { ...context, facts } });
    const said = findings.filter(({ rule }) => rule === moved.id).map(({ message }) => message);
    expect(new Set(said).size).toBe(2);
  });
});
