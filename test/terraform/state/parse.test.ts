import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { formatAddress } from '../../../src/hcl/address.ts';
import { parseState } from '../../../src/terraform/state/parse.ts';
import { parseProviderAddress } from '../../../src/terraform/state/provider-address.ts';
import { InputError } from '../../../src/util/errors.ts';
import { recording } from '../../support/folders.ts';

const read = (name: string) => readFileSync(recording('core', name), 'utf8');
const current = read('_states/v4-tf1.15.json');

describe('parseState', () => {
  it('reads addresses, deposed and tainted objects and sensitive paths', () => {
    const instances = parseState(current, 's').resources.flatMap((resource) => resource.instances);
    expect(instances.map((it) => formatAddress(it.address))).toContain('module.m["q\\"x"].random_id.r');
    expect(instances.filter((it) => it.deposed)).toHaveLength(current.split('"deposed"').length - 1);
    expect(instances.filter((it) => it.status)).toHaveLength(current.split('"tainted"').length - 1);
    expect(instances.flatMap((it) => it.sensitivePaths)).toContainEqual(['keepers', 'a']);
  });

  it("gives each instance its own provider under OpenTofu's provider for_each", () => {
    const [resource] = parseState(read('_states/v4-tofu1.11-provider-for-each.json'), 's').resources;
    expect(resource.provider.source).toBe('hashicorp/random');
    expect(resource.instances.map((it) => it.provider.suffix)).toEqual(['.by["eu"]', '.by["us"]']);
  });

  it.each([
    ['provider["registry.terraform.io/Telmate/proxmox"]', '', 'registry.terraform.io', 'telmate/proxmox', ''],
    ['module.a.module.b.provider["local.lan/x/proxmox"].in', 'module.a.module.b.', 'local.lan', 'x/proxmox', '.in'],
    ['provider.proxmox.b', '', 'registry.terraform.io', '-/proxmox', '.b'],
  ])('reads the provider address %s', (text, modulePrefix, host, source, suffix) => {
    expect(parseProviderAddress(text)).toEqual({ modulePrefix, host, source, suffix });
  });

  const duplicated = JSON.parse(current);
  duplicated.resources.push(duplicated.resources[0]);

  it.each([
    ['version 3', read('_states/v3-tf0.11.json'), /version 3, from Terraform 0.11/],
    ['a newer version', current.replace('"version": 4', '"version": 5'), /version 5/],
    ['an encrypted state', read('_states/encrypted-tofu1.11.json'), /OpenTofu encrypted/],
    ["Terraform's backend pointer", read('_states/backend-pointer-tf1.11.json'), /settings of a backend/],
    ["OpenTofu's backend pointer", read('_states/backend-pointer-tofu1.11.json'), /settings of a backend/],
    ['show -json', read('no-changes-tf1.11/show-state.json'), /show -json/],
    ['a plan', read('no-changes-tf1.11/plan.json'), /is a plan/],
    ['a saved plan', read('misc-tf1.15/plan.tfplan'), /saved plan/],
    ['plan text', read('no-changes-tf1.11/plan.txt'), /not JSON/],
    ['a stack export', '{"version":3,"deployment":{}}', /Pulumi/],
    ['half a state', current.slice(0, 900), /cut off/],
    ['a doubled comma', current.replace(',', ',,'), /not valid JSON at line 2/],
    ['a merge conflict', current.replace('  "serial"', '<<<<<<< HEAD\n  "serial"'), /merge conflict/],
    ['a blank file', ' \n', /is empty/],
    ['an empty object', '{}', /not a state/],
    ['a list', '[]', /not a state/],
    ['a state with no serial', current.replace('"serial"', '"cereal"'), /no valid serial/],
    ['a broken provider address', current.replace('"provider[', '"provider('), /no valid provider/],
    ['a fractional key', current.replace('"index_key": 0', '"index_key": 0.5'), /index_key/],
    ['an object stored twice', JSON.stringify(duplicated), /twice/],
    ['endless nesting', current.replace(': null', ':' + '['.repeat(9999) + ']'.repeat(9999)), /limit of 200 levels/],
  ])('says what %s is', (_, text, message) => {
    expect(() => parseState(text, 'input')).toThrow(InputError);
    expect(() => parseState(text, 'input')).toThrow(message);
  });
});
