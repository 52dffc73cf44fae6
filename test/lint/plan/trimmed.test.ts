import { describe, expect, test } from 'vitest';
import { plansInText } from '../../../src/lint/inputs/text.ts';
import { lintMasked } from '../../support/masking.ts';

function lint(text: string, provider?: string) {
  const [source, version] = provider?.split('@') ?? [];
  const [plan, ...others] = plansInText(text, 'paste.txt');
  expect(others).toEqual([]);
  const { resources, findings } = lintMasked(plan, { named: provider ? [{ source, version }] : [] });
  return { ...resources[0], resources, findings, rules: findings.map(({ rule }) => rule) };
}

const HEADER = '  # proxmox_vm_qemu.web will be updated in-place\n';
const OPENING = '  ~ resource "proxmox_vm_qemu" "web" {\n';
const TAGS = '      ~ tags = "a;b" -> "b;a"\n';
const HIDDEN = '        # (50 unchanged attributes hidden)\n\n        # (3 unchanged blocks hidden)\n';
const OLD = 'telmate/proxmox@2.9.14';
const MISSING = expect.stringContaining('missing from the text');

describe('a trimmed paste is judged by what it shows, and never passes', () => {
  test.each([
    ['a header and one line', HEADER + TAGS],
    ['a resource that breaks off', HEADER + OPENING + TAGS],
    ['a line alone, between prose and a fence', `I get this every time:\n\`\`\`\n${TAGS}\`\`\`\nAny idea?\n`],
  ])('%s', (_, text) => {
    const result = lint(text, OLD);
    expect(result).toMatchObject({ verdict: 'noise', impact: 'change', changes: [{ path: 'tags' }] });
    expect(result.caveats).toContainEqual(MISSING);
    expect(result.findings).toContainEqual(
      expect.objectContaining({ rule: 'core/incomplete-plan', verdict: 'hazard' }),
    );
    expect(lint(text.replace('"b;a"', '"b;c"'), OLD).verdict).toBe('real');
  });

  test('dots say that lines are left out, so the resource is real though its line is noise', () => {
    expect(lint(`${HEADER}${OPENING}${TAGS}        ...\n    }\n`, OLD)).toMatchObject({
      verdict: 'real',
      changes: [{ path: 'tags', verdict: 'noise' }],
    });
  });

  test('nothing is missing from a resource that lacks only its last brace', () => {
    const result = lint(HEADER + OPENING + TAGS + HIDDEN, OLD);
    expect(result).toMatchObject({ verdict: 'noise', impact: 'none' });
    expect(result.caveats).not.toContainEqual(MISSING);
    expect(result.rules).toContain('core/incomplete-plan');
  });

  test.each([
    ['no changed line', `${HEADER}${OPENING}        ...\n    }\n`],
    ['a new block', `${HEADER}${OPENING}      + vga {\n          + type = "std"\n`],
  ])('%s that is cut short is real', (_, text) => {
    expect(lint(text, OLD)).toMatchObject({
      verdict: 'real',
      rules: expect.arrayContaining(['core/hidden-difference']),
    });
  });

  test('a block alone gets the type that has its attributes', () => {
    const result = lint('~ clone {\n  ~ vm_id = 9000 -> 9001 # forces replacement\n}\n');
    expect(result).toMatchObject({ address: '(unnamed resource)', action: 'replace', impact: 'loss' });
    expect(result.caveats.join()).toContain('judged as a proxmox_virtual_environment_vm');
    expect(lint('~ ttl = 60 -> 300 # forces replacement\n')).toMatchObject({ verdict: 'real', impact: 'change' });
  });

  test('a block that both kinds of guest have names the other', () => {
    const { caveats } = lint('~ disk {\n  + datastore_id = "tank" # forces replacement\n}\n');
    expect(caveats.join()).toContain('also fit proxmox_virtual_environment_container');
  });

  test('a block from inside another is put back into it', () => {
    const result = lint('~ user_account {\n  ~ username = "a" -> "b" # forces replacement\n}\n');
    expect(result).toMatchObject({ verdict: 'hazard', impact: 'loss' });
    expect(result.changes.map(({ path }) => path)).toEqual(['initialization[0].user_account[0].username']);
  });

  test("the author's heading parts two excerpts", () => {
    const { resources } = lint('~ cpu {\n  ~ cores = 2 -> 4\n}\n\n# and the output\n~ address = "a" -> null\n');
    expect(resources.map(({ changes }) => changes.map(({ path }) => path))).toEqual([['cpu[0].cores'], ['address']]);
  });

  test.each(['<-- this one', '# <== why?', '← here'])('a line that is pointed at with %s is read', (pointer) => {
    const text = (end: string) => `${HEADER}${OPENING}      ~ memory = 512 -> 1024 ${end}\n${HIDDEN}    }\n`;
    expect(lint(text(pointer), OLD)).toEqual(lint(text(''), OLD));
    expect(() => lint(text(`${pointer} # forces replacement`), OLD)).toThrow('not as Terraform prints it');
  });

  test('an EFI disk that replaces the VM is not said to stay behind, and its switch is no secret', () => {
    const text =
      '- efidisk {\n  - pre_enrolled_keys = true -> null # forces replacement\n  - storage = "a" -> null\n}\n';
    const { rules, changes } = lint(text, 'telmate/proxmox@3.0.2-rc08');
    expect(rules).toContain('telmate/firmware-drive-replaces');
    expect(rules).not.toContain('telmate/drive-removed');
    expect(changes).toContainEqual(expect.objectContaining({ path: 'efidisk[0].pre_enrolled_keys', before: true }));
  });

  test('text cannot rule out a restart on Telmate 3.x', () => {
    const text = `${HEADER}${OPENING}      ~ tags = "a" -> "b"\n${HIDDEN}    }\n`;
    expect(lint(text, 'telmate/proxmox@3.0.2-rc07').caveats.join()).toContain('can restart the VM');
  });

  test("a shell's trace is no excerpt", () => {
    expect(() => plansInText('+ count = 3\n+ echo done\n', 'log')).toThrow('names no resource');
  });
});

describe('with no release named', () => {
  const update = (lines: string) =>
    `${HEADER}${OPENING}${lines}${HIDDEN}    }\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n`;

  test('what holds for some releases names them, and the worst verdict holds', () => {
    const result = lint(update('      ~ memory = 512 -> 1024\n'));
    const refused = result.findings.filter(({ rule }) => rule === 'telmate/restart-refused');
    expect(refused.map(({ message }) => message)).toEqual([expect.stringMatching(/^On 3\.0\.2-rc08 only: /)]);
    expect(result.verdict).toBe('hazard');
  });

  test('a line that only some releases plan rules out the others', () => {
    const result = lint(update('      - qemu_os = "other" -> null\n'));
    expect(result.caveats.at(-1)).toContain('from telmate@2.9.13 to 3.0.1-rc1');
    expect(result.findings.find(({ rule }) => rule === 'telmate/qemu-os').message).not.toMatch(/^On /);
  });

  test('a replacement without the computed attributes of 3.x is from 2.x', () => {
    const replaced = (lines: string) =>
      update(`      ~ ssh_host = "h" -> (known after apply)\n${lines}`)
        .replace('will be updated in-place', 'is tainted, so must be replaced')
        .replace('  ~ resource', '-/+ resource');
    expect(lint(replaced('')).caveats.at(-1)).toContain('to 2.9.14.');
    expect(lint(replaced('      + linked_vmid = (known after apply)\n')).caveats.join()).not.toContain('telmate@2');
  });
});

describe('a state that could not be decoded', () => {
  const created = (type: string, warned = `${type}.a`) =>
    `  # ${type}.a will be created\n  + resource "${type}" "a" {\n      + name = "a"\n    }\n\n` +
    'Plan: 1 to add, 0 to change, 0 to destroy.\n╷\n│ Warning: Failed to decode resource from state\n│\n' +
    `│ Error decoding\n│ "${warned}" from prior state: missing expected {\n╵\n`;

  test.each([
    ['helm_release', 'real'],
    ['proxmox_vm_qemu', 'hazard'],
  ])('explains why a %s is created', (type, verdict) => {
    expect(lint(created(type), OLD).findings).toContainEqual(
      expect.objectContaining({ rule: 'core/state-not-decoded', verdict, address: `${type}.a` }),
    );
  });

  test('is not blamed on another resource', () => {
    expect(lint(created('helm_release', 'helm_release.b')).findings).toMatchObject([
      { rule: 'core/state-not-decoded', address: null, message: expect.stringContaining('helm_release.b') },
    ]);
  });
});
