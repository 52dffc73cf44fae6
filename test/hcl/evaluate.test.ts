import { beforeAll, describe, expect, it } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { isSensitive } from '../../src/hcl/sensitivity.ts';
import { isKnown, knownPart, toJson, UNKNOWN, unknownMarks } from '../../src/hcl/value.ts';

const MAIN = `
variable "unset" {}
variable "password" {
  sensitive = true
  default   = "hunter22"
}
locals {
  loop    = local.loop
  broken  = {}.a
  decoded = yamldecode("a: 1")
  users   = { root = { name = "root", password = var.password } }
}
resource "vm" "one" {
  name   = "web"
  memory = 2048
  vmid   = null
  secret = var.password
  lifecycle { ignore_changes = [memory] }
}
resource "vm" "many" {
  for_each = local.users
  name     = each.value.name
  password = each.value.password
}
data "image" "base" {
  name = "debian"
  size = "8"
}
module "child" {
  source = "./child"
  plain  = "a"
  given  = var.password
}`;
const CHILD = `
variable "plain" {}
variable "given" {}
output "plain" { value = var.plain }
output "given" { value = var.given }
output "marked" {
  value     = 1
  sensitive = true
}`;

const load = (options = {}) => {
  const overlay = new Map([
    ['main.tf', MAIN],
    ['child/main.tf', CHILD],
  ]);
  return loadConfiguration('.', { overlay, overlayOnly: true, env: {}, ...options });
};

let scope;
beforeAll(async () => ({ scope } = await load()));
const valueOf = (text) => evaluate(parseExpression(text), scope);

describe('what only Terraform can tell', () => {
  it.each([
    'var.unset',
    'var.undeclared',
    'local.loop',
    'local.broken',
    '"a${var.unset}"',
    'var.unset ? 1 : 2',
    'var.unset == null',
    'true && var.unset',
    '[for x in [1] : x if var.unset]',
    '{ (var.unset) = 1 }',
    'length(toset(["a", var.unset]))',
    'flatten([var.unset])',
    'contains([var.unset], "a")',
    'coalesce(var.unset, "a")',
    'merge({ a = 1 }, var.unset)',
    'true ? 1 : var.unset',
    '(true ? 1 : vm.one.id) == 1',
    'try(length([var.unset.a]), 0)',
    'can(false && {}.a)',
    'try(element(["a"], -1), "b")',
    'data.image.base.size == 8',
    '9007199254740993',
    '1.1 * 3 == 3.3',
    '"${1 / 3}G"',
    'timestamp()',
    'provider::time::rfc3339_parse("x")',
    'constructor()',
    'cidrhost("fd00::/64", 1)',
    'yamldecode("2026-01-01")',
    'try(var.unset.a, 1)',
    'try([var.unset.a], 1)',
    'try(timestamp(), 1)',
    'try(file("missing"), "")',
    'can(var.unset.a)',
    'try(vm.one.id, 1)',
    'lookup(vm.one, "id", 1)',
    'keys(vm.one)',
    'vm.one.memory',
    'vm.one.vmid',
    'data.image.base.id',
  ])('%s is unknown', (text) => expect(valueOf(text)).toBe(UNKNOWN));

  it.each([
    ['var.unset && false', false],
    ['true || var.unset', true],
    ['length([var.unset])', 1],
    ['keys({ a = var.unset })', ['a']],
    ['merge({ a = var.unset }, { b = 1 }).b', 1],
    ['element(["a", "b"], -1)', 'b'],
    ['try(false && {}.a, false)', false],
    ['"${true ? 1 : var.unset}G"', '1G'],
    ['coalesce(2, vm.one.id) * 2', 4],
    ['data.image.base.size + 1', 9],
    ['true ? [] : vm.one.ids', []],
    ['ceil(10 / 3)', 4],
    ['vm.one.name', 'web'],
    ['[for each in vm.many : each.name]', ['root']],
    ['data.image.base.name', 'debian'],
  ])('%s is known all the same', (text, value) => expect(valueOf(text)).toEqual(value));

  it('keeps the known parts of a collection', () => {
    const value = valueOf('{ a = [1, var.unset], b = var.unset, c = null, d = vm.one }');
    expect([isKnown(value), toJson(value)]).toEqual([false, undefined]);
    expect(knownPart(value)).toEqual({ a: [1, null] });
    expect(unknownMarks(value)).toEqual({ a: [false, true], b: true, c: false, d: true });
  });
});

it('takes a resource from state where the caller has it', async () => {
  const configuration = await load({ resourceValues: ({ key }) => (key === 'root' ? { id: 7 } : undefined) });
  const value = evaluate(parseExpression('[vm.many["root"].id, vm.one.id]'), configuration.scope);
  expect(value).toEqual([7, UNKNOWN]);
});

it.each([
  ['var.password', true],
  ['"a${upper(var.password)}"', true],
  ['sensitive(1)', true],
  ['[for user in local.users : user.password]', true],
  ['local.users', true],
  ['local.users.root.password', true],
  ['vm.many["root"].password', true],
  ['vm.one.secret', true],
  ['module.child.given', true],
  ['module.child.marked', true],
  ['nonsensitive(var.password)', false],
  ['local.users.root.name', false],
  ['vm.many["root"].name', false],
  ['module.child.plain', false],
  ['local.loop', false],
])('whether %s is sensitive: %s', (text, answer) => expect(isSensitive(parseExpression(text), scope)).toBe(answer));
