import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readPlanText } from '../../../src/terraform/plan-text/read.ts';
import { recording } from '../../support/folders.ts';

const plansIn = (text) => readPlanText({ name: 'plan.txt', lines: text.split('\n') });
const recorded = (name) => readFileSync(recording('core', name, 'plan.txt'), 'utf8');
const changeIn = (name, address) => plansIn(recorded(name))[0].changes.find((change) => change.address === address);

const SUMMARY = 'Plan: 0 to add, 1 to change, 0 to destroy.';
const update = (body) => `  # a_b.c will be updated in-place\n  ~ resource "a_b" "c" {\n${body}\n    }\n\n${SUMMARY}\n`;
const updated = (body) => plansIn(update(body))[0].changes[0];

describe('values', () => {
  it('tells an unset side from a hidden attribute', () => {
    const { before, after, hidden } = updated(`
      + added = 1
      - gone  = "x" -> null
        # (3 unchanged attributes hidden)`);
    expect([before, after]).toEqual([
      { added: null, gone: 'x' },
      { added: 1, gone: null },
    ]);
    expect(hidden).toEqual({ attributesOf: [[]], blocksOf: [], elementsOf: [], inexact: [] });
  });

  it('takes an arrow or a comment inside a string for text', () => {
    const { before, after, replacePaths } = changeIn('values-tf1.11', 'terraform_data.scalars');
    expect(before.input).toMatchObject({ 'odd key': 'a -> b # forces replacement', esc: 'tab\t"q" é \x07 ${x}' });
    expect(after.input['odd key']).toBe('(known after apply)');
    expect(after.input.big).not.toEqual(before.input.big);
    expect(replacePaths).toEqual([]);
  });

  it('keeps the indexes of a list with hidden elements', () => {
    const { after, hidden } = changeIn('values-tf1.11', 'terraform_data.collections');
    expect(after.input.list).toEqual([null, null, null, 'd', 'X', 'f', null, null, null]);
    expect(after.input.objects[0]).toEqual({});
    expect(hidden.elementsOf).toContainEqual(['input', 'list']);
    expect(hidden.attributesOf).toContainEqual(['input', 'objects', 0]);
  });

  it('does not let a count of hidden elements decide how much memory is used', () => {
    const { after } = updated('~ list = [\n# (999999999 unchanged elements hidden)\n+ 1,\n]');
    expect(after.list).toHaveLength(65);
  });

  it('numbers the blocks that are shown, and says that others are hidden', () => {
    const { before, after, hidden, replacePaths } = changeIn('blocks-tf1.11', 'template_cloudinit_config.list');
    expect([before.part, after.part]).toEqual([[{ content: 'C' }], [{ content: 'X' }]]);
    expect(hidden.blocksOf).toEqual([[]]);
    expect(replacePaths).toEqual([['part', 0, 'content']]);
  });

  it('gives the two sides of a sensitive value as different and inexact', () => {
    const { before, after, hidden, afterSensitive } = changeIn('sensitive-tf1.11', 'terraform_data.nested');
    expect(after.input.token).not.toEqual(before.input.token);
    expect(hidden.inexact).toEqual([['input', 'token']]);
    expect(afterSensitive).toEqual({ input: { token: true } });
  });

  it('does not take a secret for removed where an old release may mean an empty one', () => {
    expect(updated('      - password = (sensitive value) -> null').after.password).toBeNull();
    expect(updated('      - password = (sensitive value)').after.password).not.toBeNull();
  });

  it('gives equal sides where only the sensitive mark changes', () => {
    const change = changeIn('sensitive-tf1.11', 'terraform_data.becomes_sensitive');
    expect(change.after).toEqual(change.before);
    expect(change).toMatchObject({ beforeSensitive: {}, afterSensitive: { input: true }, hidden: { inexact: [] } });
  });

  it('calls a changed value inexact if its sides look equal', () => {
    expect(updated('      ~ token = *** -> ***').hidden.inexact).not.toEqual([]);
    expect(updated('      ~ token = "***" -> "***"').hidden.inexact).toEqual([['token']]);
  });

  it('keeps a key named __proto__', () => {
    const { after } = updated('~ map = {\n+ "__proto__" = "x"\n}');
    expect(Object.entries(after.map)).toEqual([['__proto__', 'x']]);
  });
});

describe('strings', () => {
  const { before, after, hidden } = changeIn('values-tf1.11', 'null_resource.strings');

  it('reads a heredoc by column', () => {
    expect(before.triggers.heredoc).toBe('first\n- dash\n  indented\nEOT\n}\nold\n\nlast');
    expect(after.triggers.heredoc).toBe('first\n- dash\n  indented\nEOT\n}\nnew\n\nlast');
  });

  it('gives a heredoc with no marked line as a change of outer whitespace', () => {
    expect([before.triggers.newline, after.triggers.newline]).toEqual(['text', 'text\n']);
  });

  it('gives respelled JSON as two texts of one value, and JSON with hidden parts as inexact', () => {
    expect(after.triggers.whitespace).not.toBe(before.triggers.whitespace);
    expect(JSON.parse(after.triggers.whitespace)).toEqual(JSON.parse(before.triggers.whitespace));
    expect(hidden.inexact).toEqual([['triggers', 'json']]);
  });

  it('does not trust the markers of a heredoc that lost its indentation', () => {
    expect(updated('~ text = <<-EOT\none\n- two\nEOT').hidden.inexact).toEqual([['text']]);
  });

  it('reads JSON on one line', () => {
    expect(updated('      ~ text = jsonencode({} -> [])')).toMatchObject({
      before: { text: '{}' },
      after: { text: '[]' },
    });
  });
});

describe('completeness', () => {
  it('keeps drift apart from actions', () => {
    const plans = plansIn(recorded('drift-tf1.11'));
    expect(plans).toHaveLength(1);
    expect(plans[0].changes.map(({ action }) => action)).toEqual(['create', 'create', 'update']);
  });

  it('takes a plan whose counts differ for a fragment', () => {
    expect(plansIn(update('      ~ a = 1 -> 2'))[0].incomplete).toBeUndefined();
    expect(plansIn(update('      ~ a = 1 -> 2').replace('0 to destroy', '1 to destroy'))[0].incomplete).toBe(
      'fragment',
    );
    expect(plansIn(SUMMARY)).toMatchObject([{ changes: [], incomplete: 'fragment' }]);
  });

  it('takes dots for lines that may hold any change', () => {
    const [plan] = plansIn(update('      ~ disk {\n          ...\n        }'));
    expect(plan).toMatchObject({ incomplete: 'fragment', changes: [{ hidden: { inexact: [['disk', 0]] } }] });
  });

  it('reads a resource that has lost its header, its body or its end', () => {
    const texts = [
      '- resource "a_b" "c" {\n- id = "1" -> null\n}',
      '# a_b.c will be destroyed',
      '- resource "a_b" "c" {\n- id = "1',
    ];
    for (const text of texts) {
      expect(plansIn(text)).toMatchObject([
        { incomplete: 'fragment', changes: [{ address: 'a_b.c', action: 'delete' }] },
      ]);
    }
  });

  it('passes over HCL that is pasted beside the plan', () => {
    const plans = plansIn(
      `resource "a_b" "c" {\n  a = 2\n}\n\n${update('      ~ a = 1 -> 2')}\nresource "a_b" "d" {\n}\n`,
    );
    expect(plans).toMatchObject([{ changes: [{ action: 'update' }] }]);
    expect(plans[0].incomplete).toBeUndefined();
  });

  it('finds each of several plans, and takes a repeated summary for none', () => {
    const plans = plansIn(
      `${update('      ~ a = 1 -> 2')}${SUMMARY}\n${recorded('no-changes-tf1.11')}${recorded('drift-tf1.11')}`,
    );
    expect(plans.map(({ changes, incomplete }) => [changes.length, incomplete])).toEqual([
      [1, undefined],
      [0, undefined],
      [3, undefined],
    ]);
  });

  it('takes a summary above the plan for its own only if the counts are the same', () => {
    const whole = update('      ~ a = 1 -> 2');
    expect(plansIn(`${SUMMARY}\n${whole}`).map(({ incomplete }) => incomplete)).toEqual([undefined]);
    expect(plansIn(`${SUMMARY.replace('1', '2')}\n${whole}`).map(({ incomplete }) => incomplete)).toEqual([
      undefined,
      'fragment',
    ]);
  });

  it('knows a targeted plan, and one that only changes outputs', () => {
    expect(plansIn(`${update('')}\nWarning: Resource targeting is in effect`)[0].incomplete).toBe('targeted');
    const outputs = 'Changes to Outputs:\n  + a = 1\n\nYou can apply this plan to save these new output values to the';
    expect(plansIn(outputs)).toEqual([{ name: 'plan.txt', form: 'text', changes: [] }]);
  });
});

describe('refusals', () => {
  it('names a line inside a resource that it does not understand, without quoting it', () => {
    const text = update('      ~ a = 1 -> 2\n[Pipeline] hunter2');
    expect(() => plansIn(text)).toThrow(/^Line 4 of plan.txt is inside a resource(?!.*hunter2)/);
  });

  it('notices a block that lost its first line', () => {
    expect(() => plansIn(update('          ~ size = 1 -> 2\n        }\n      - disk {\n        }'))).toThrow(
      /^Line 5 /,
    );
  });

  it('notices a heredoc that lost its last line', () => {
    expect(() => plansIn(update('      ~ a = <<-EOT\n            text\n      - disk {\n        }'))).toThrow(/EOT/);
  });

  it('stops at the limit of nesting', () => {
    expect(() => plansIn(update('+ a {\n'.repeat(10_000)))).toThrow(/limit of 100 levels/);
  });
});
