import { describe, expect, it } from 'vitest';
import { editedPreview, lintPreview, previewFile, readPreview, updateText } from '../support/previews.ts';

const linesOf = async (text) => {
  const { report } = await lintPreview(text, '8.3.0');
  const lines = report.resources.map(({ address, action, verdict, changes }) => ({
    address,
    action,
    verdict,
    changes,
  }));
  return lines.sort((one, other) => one.address.localeCompare(other.address));
};

describe('the forms of one preview', () => {
  it.each([
    'seed-memory/events.jsonl',
    'seed-memory/preview-color.txt',
    'seed-memory/preview-refresh.json',
    'seed-memory/preview-refresh.txt',
    'seed-memory/preview-sames.json',
    'secret-and-unknown/events.jsonl',
    'secret-and-unknown/preview.txt',
    'clone-source-replaces/preview-steps.json',
    'disk-removed/preview.txt',
    'stack-7/preview.txt',
  ])('%s gives the lines and verdicts of preview.json', async (path) => {
    expect((await readPreview(previewFile(path))).incomplete).toBeUndefined();
    expect(await linesOf(previewFile(path))).toEqual(await linesOf(previewFile(path.replace(/\/.*/, '/preview.json'))));
  });

  it('takes the three steps of a replacement for one', async () => {
    const { changes } = await readPreview(previewFile('clone-source-replaces/preview-steps.txt'));
    expect(changes.map(({ action }) => action)).toEqual(['replace']);
  });
});

describe('JSON', () => {
  it('takes from the new inputs only what the detailed diff names', async () => {
    const [{ before, after, location }] = (await readPreview(previewFile('seed-ignore-changes/preview.json'))).changes;
    expect(after).toEqual({ ...before, memory: [{ ...before.memory[0], dedicated: 1024 }] });
    expect(location).toMatchObject({ file: 'index.js', column: 1 });
  });

  it('removes a whole disk where an older bridge lists each of its properties', async () => {
    const preview = editedPreview('disk-removed', (step) => {
      step.detailedDiff = { 'disks[1].interface': { kind: 'delete' }, 'disks[1].size': { kind: 'delete' } };
    });
    expect((await lintPreview(preview)).verdictAt('disks[1]')).toBe('hazard');
  });

  it('compares the inputs where there is no detailed diff', async () => {
    const { report } = await lintPreview(
      editedPreview('seed-memory', (step) => Object.assign(step, { detailedDiff: null, diffReasons: ['memory'] })),
    );
    expect(report.resources[0].changes).toMatchObject([{ path: 'memory.dedicated', verdict: 'real' }]);
  });

  it('never takes a difference that it cannot see for noise', async () => {
    const preview = editedPreview('seed-failed-workarounds', (step) => (step.detailedDiff.bios = { kind: 'update' }));
    expect((await lintPreview(preview)).verdict).toBe('real');
  });

  it('gives a retained resource as forgotten', async () => {
    const preview = editedPreview('stack-7', (step) => (step.oldState.retainOnDelete = true));
    expect((await readPreview(preview)).changes.at(-1).action).toBe('forget');
  });

  it('is incomplete after an error, without its summary, or with a step missing', async () => {
    const failed = editedPreview('seed-memory', (_, digest) => (digest.diagnostics = [{ severity: 'error' }]));
    const cutOff = previewFile('seed-memory/events.jsonl').replace(/.*summaryEvent[^]*/, '');
    const short = editedPreview('stack-7', (_, digest) => digest.steps.pop());
    const plans = await Promise.all([failed, cutOff, short].map(readPreview));
    expect(plans.map(({ incomplete }) => incomplete)).toEqual(['errored', 'fragment', 'fragment']);
  });

  it('keeps no secret, from a debug event or from --show-secrets', async () => {
    const secret = /pulumi\.secret\("([^"]+)"\)/.exec(previewFile('secret-and-unknown/index.js'))[1];
    const events = previewFile('secret-and-unknown/events.jsonl');
    expect(events).toContain(secret);
    const shown = events.replaceAll('"ciphertext":"[secret]"', `"plaintext":"${secret}"`);
    expect(JSON.stringify(await readPreview(shown))).not.toContain(secret);
  });
});

describe('text', () => {
  const changeOf = async (properties) => (await readPreview(updateText(properties))).changes[0];

  it('keeps the index of an element, and says what it leaves out', async () => {
    const { after, hidden } = await changeOf(
      '      ~ disks: [\n          ~ [1]: {\n                  ~ size: 1 => 2\n                }\n        ]',
    );
    expect(after.disk).toEqual([{}, { size: 2 }]);
    expect(hidden.attributesOf).toEqual([[], ['disk', 1], ['disk', 0]]);
  });

  it('reads a change of type from its two lines', async () => {
    const { before, after } = await changeOf('      - vga: "std"\n      + vga: {\n          + type: "qxl"\n        }');
    expect([before.vga, after.vga]).toEqual(['std', [{ type: 'qxl' }]]);
  });

  it('takes a diff of lines for a difference that is not shown, whatever the lines look like', async () => {
    const { after, hidden } = await changeOf(
      '      ~ description: \n          - a: {\n          + }\n      ~ name: "a" => "b"',
    );
    expect(hidden.inexact).toEqual([['description']]);
    expect(after.name).toBe('b');
  });

  it("calls a key's new line break noise, and another key real", async () => {
    const keys = (added) =>
      updateText(`      ~ initialization: {
          ~ userAccount: {
              ~ keys: [
                  ~ [0]: 
                          - ssh-ed25519 AAAA
                          + ${added}
                ]
            }
        }`);
    expect((await lintPreview(keys('ssh-ed25519 AAAA'), '8.3.0')).verdict).toBe('noise');
    expect((await lintPreview(keys('ssh-ed25519 BBBB'), '8.3.0')).verdict).toBe('real');
  });

  it('notes a property that hideDiffs leaves out', async () => {
    expect((await changeOf('      ~ memory.dedicated (hidden)')).hidden.inexact).not.toEqual([]);
  });

  it("passes over the program's output after a resource, but refuses it inside one", async () => {
    expect((await changeOf('      ~ name: "a" => "b"\nhello')).after.name).toBe('b');
    await expect(changeOf('      ~ name: "a" => "b"\nhello\n      - protection: true')).rejects.toThrow(/^Line 6 /);
    await expect(changeOf('      ~ name = "b"')).rejects.toThrow(/^Line 5 /);
  });
});
