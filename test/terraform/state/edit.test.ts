import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import glob from 'fast-glob';
import { describe, expect, it } from 'vitest';
import { editState, withSerial } from '../../../src/terraform/state/edit.ts';
import { parseState } from '../../../src/terraform/state/parse.ts';
import { recording } from '../../support/folders.ts';

const load = (name: string) => parseState(readFileSync(recording('core/_states', name), 'utf8'), name);
const instancesOf = (state) => state.resources.flatMap((resource) => resource.instances);
const editEach = (state, edit) =>
  editState(state, { instances: new Map(instancesOf(state).map((it) => [it, edit(it)])) });

const LAYOUTS = {
  indented: (value) => `${JSON.stringify(value, null, 2)}\n`,
  'one line': (value) => `${JSON.stringify(value)}\n`,
  CRLF: (value) => JSON.stringify(value, null, 2).replaceAll('\n', '\r\n'),
  tabs: (value) => JSON.stringify(value, null, '\t'),
};
const PROVIDER = 'provider["registry.terraform.io/telmate/proxmox"]';
const stored = (name, instance = {}) => ({
  mode: 'managed',
  type: 'old',
  name,
  provider: PROVIDER,
  instances: [{ schema_version: 0, attributes: { id: name }, ...instance }],
});
const document = (resources, serial = 7) => ({ version: 4, serial, lineage: 'l', outputs: {}, resources });
const withAttributes = (text: string) =>
  parseState(
    JSON.stringify(document([stored('a', { attributes: 0 })])).replace('"attributes":0', `"attributes":${text}`),
    's',
  );

describe('editState', () => {
  it('keeps every byte when nothing changes', () => {
    const attributes = fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue({ stringUnit: 'grapheme' }));
    const property = fc.property(fc.array(attributes), fc.constantFrom(...Object.values(LAYOUTS)), (all, print) => {
      const state = parseState(print(document(all.map((it, n) => stored(`r${n}`, { attributes: it })))), 's');
      const text = editState(state, {
        resources: new Map(state.resources.map((it) => [it, { type: 'old', providerSource: 'Telmate/proxmox' }])),
        instances: new Map(instancesOf(state).map((it) => [it, { ...structuredClone(it), dropPrivate: true }])),
      });
      expect(text).toBe(state.text);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('writes any attributes so that they read back', () => {
    const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const text = editEach(withAttributes('{}'), () => ({ attributes: { value } }));
      expect(instancesOf(parseState(text, 's'))[0].attributes).toEqual(JSON.parse(JSON.stringify({ value })));
    });
    fc.assert(property, { seed: 1 });
  });

  it('spells the attributes of every recorded guest as Terraform did', () => {
    const files = glob.sync('{plans,upgrades}/*/terraform.tfstate', {
      cwd: recording(),
      absolute: true,
      ignore: ['**/*hand-edited/*'],
    });
    expect(files.length).toBeGreaterThan(20);
    for (const state of files.map((file) => parseState(readFileSync(file, 'utf8'), file))) {
      const guests = instancesOf(state).filter((it) => it.address.type.startsWith('proxmox'));
      const edits = guests.map((it) => [it, { attributes: { forcesPrinting: undefined, ...it.attributes } }]);
      expect(editState(state, { instances: new Map(edits) })).toBe(state.text);
    }
  });

  it('sorts keys by their bytes and escapes as Go does', () => {
    const attributes = { ...JSON.parse('{"__proto__":1}'), '😀': 1e21, '\uff21': 1e-9, 2: '<a&b>\u2028é/', 10: null };
    expect(editEach(withAttributes('{}'), () => ({ attributes }))).toContain(
      '{"10":null,"2":"\\u003ca\\u0026b\\u003e\\u2028é/","__proto__":1,"\uff21":0.000000001,"😀":1000000000000000000000}',
    );
  });

  it('carries numbers that JSON.parse rounds, wherever they move', () => {
    const numbers = '[12345678901234567890123,0.33333333333333333333333,9007199254740993]';
    const text = editEach(withAttributes(`{"a":${numbers}}`), (it) => ({ attributes: { b: it.attributes.a } }));
    expect(text).toContain(`{"b":${numbers}}`);
  });

  it('refuses two numbers that round to one', () => {
    const state = withAttributes('{"a":[9007199254740992,9007199254740993]}');
    expect(() => editEach(state, (it) => ({ attributes: { b: it.attributes.a } }))).toThrow(/too close/);
  });

  it("refuses to edit Terraform 0.11's flat attributes", () => {
    const state = parseState(JSON.stringify(document([stored('a')])).replace('attributes', 'attributes_flat'), 's');
    expect(() => editEach(state, () => ({ attributes: { id: 'a' } }))).toThrow(/0\.11/);
  });

  describe.each(Object.entries(LAYOUTS))('in the layout %s', (_, print) => {
    it('adds and drops the fields of an instance in their order', () => {
      const state = parseState(
        print(document([stored('a', { private: 'bnVsbA==' }), stored('b', { dependencies: ['old.a'] })])),
        's',
      );
      const [a, b] = instancesOf(state);
      const instances = new Map([
        [a, { dropPrivate: true, sensitivePaths: [['disk', 0]] }],
        [b, { attributes: { id: 'b', list: [{}, []] } }],
      ]);
      const path = [
        { type: 'get_attr', value: 'disk' },
        { type: 'index', value: { value: 0, type: 'number' } },
      ];
      const expected = [
        stored('a', { sensitive_attributes: [path] }),
        stored('b', { attributes: { id: 'b', list: [{}, []] }, dependencies: ['old.a'] }),
      ];
      expect(editState(state, { instances })).toBe(print(document(expected, 8)));
    });

    it.each(['a', 'b', 'c', 'ab', 'bc', 'ac', 'abc'])('removes %s and adds a resource', (names) => {
      const state = parseState(print(document([...'abc'].map((name) => stored(name)))), 's');
      const removed = new Set(state.resources.filter((it) => names.includes(it.name)));
      const kept = [...'abc'].filter((name) => !names.includes(name)).map((name) => stored(name));
      const added = [{ ...state.resources[0], name: 'd', instances: [{ attributes: { z: 1, id: 'd' } }] }];
      const d = stored('d', { attributes: { id: 'd', z: 1 }, sensitive_attributes: [] });
      expect(editState(state, { removed })).toBe(print(document(kept, 8)));
      expect(editState(state, { removed, added })).toBe(print(document([...kept, d], 8)));
    });
  });

  it('keeps a map key in a sensitive path a key when its attribute is renamed', () => {
    const text = editEach(load('v4-tf1.15.json'), (it) => ({
      sensitivePaths: it.sensitivePaths.map((path) => path.map((step) => (step === 'keepers' ? 'kept' : step))),
    }));
    expect(JSON.stringify(JSON.parse(text))).toContain(
      '"kept"},{"type":"index","value":{"value":"a","type":"string"}}',
    );
  });

  it('renames a type in dependencies and check results, through module keys', () => {
    const resources = [
      { module: 'module.m["k"]', ...stored('a') },
      stored('b', { dependencies: ['module.m.old.a', 'old.a'] }),
    ];
    const checks = [{ config_addr: 'module.m.old.a', objects: [{ object_addr: 'module.m["k"].old.a[0]' }] }];
    const state = parseState(LAYOUTS.indented({ ...document(resources), check_results: checks }), 's');
    const text = editState(state, { resources: new Map([[state.resources[0], { type: 'new' }]]) });
    expect(text).toBe(
      withSerial(state, 8)
        .replace('"old"', '"new"')
        .replace(/(m|\])\.old\.a/g, '$1.new.a'),
    );
  });

  it('refuses a rename onto an address that is taken', () => {
    const state = parseState(JSON.stringify(document([stored('a'), { ...stored('a'), type: 'new' }])), 's');
    const resources = new Map([[state.resources[0], { type: 'new' }]]);
    expect(() => editState(state, { resources })).toThrow(/new\.a twice/);
  });

  it.each(['v4-tf1.15.json', 'v4-tofu1.11.json', 'v4-tofu1.11-provider-for-each.json'])(
    'changes only the source of provider addresses in %s',
    (name) => {
      const state = load(name);
      const random = state.resources.filter((it) => it.provider.source === 'hashicorp/random');
      const text = editState(state, { resources: new Map(random.map((it) => [it, { providerSource: 'a/b' }])) });
      expect(text).toBe(withSerial(state, state.serial + 1).replaceAll('/hashicorp/random', '/a/b'));
    },
  );
});
