import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { planReport } from '../../src/lint/report.ts';
import { code, prose } from '../../src/report/markdown-text.ts';
import { formatMarkdown } from '../../src/report/markdown.ts';
import { printable } from '../../src/report/printable.ts';
import { finding, hostileReport, hostileText, MIXED, resource, RUN, SEEDED } from '../support/reports.ts';

const markdown = new MarkdownIt({ html: true });
const inlineTokens = (text: string) => markdown.parseInline(text, {})[0].children;

test('puts hazards first and folds noise', () => {
  expect(formatMarkdown(MIXED, RUN)).toMatchInlineSnapshot(`
    "## tfpx lint-plan failed

    resources: 2 hazard, 0 real, 1 noise; findings allowed: 1

    ### Hazards

    - **hazard** \`proxmox_vm_qemu.web\` at \`prod/main.tf:12\`: It is tainted. Untaint it. (\`core/tainted\`)

    ### Restarts, failures and losses

    - **loss** \`proxmox_vm_qemu.old\`: replace
    - **loss** \`proxmox_vm_qemu.web\`: replace
    - **restart** \`proxmox_vm_qemu.dns\`: update

    ### Allowed

    - **allowed hazard** \`proxmox_vm_qemu.old\` at \`prod/old.tf:1\`: It is tainted. Allowed until 2030-01-31: Rebuilt on purpose. (\`core/tainted\`)

    ### Caveats

    - \`proxmox_vm_qemu.web\`: It may have hidden drives.

    <details><summary>Noise</summary>

    - **noise** \`proxmox_vm_qemu.dns desc\`: Both mean \`unset\`. Remove it. (\`core/empty-string\`)

    </details>
    "
  `);
});

test('lists a real change that has no finding', () => {
  const changes = ['real', 'noise'].map((verdict) => ({
    path: `${verdict}_line`,
    verdict,
    rule: null,
    before: 1,
    after: 2,
  }));
  const report = planReport([resource({ action: 'update', verdict: 'real', impact: 'change', changes })], []);
  expect(formatMarkdown(report, RUN)).toContain(
    '### Real changes\n\n- **real** `proxmox_vm_qemu.web`: update, with real changes to `real_line (1 -> 2)`\n',
  );
});

test('a long report keeps its hazards, fits in a comment, and counts what it left out', () => {
  const noise = Array.from({ length: 3000 }, (_, at) => finding({ verdict: 'noise', message: `Même chose, ${at}.` }));
  const text = formatMarkdown(planReport([resource()], [...noise, finding()]), RUN);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(65_000);
  expect(text).toContain('It is tainted.');
  expect(text).toContain(
    `</details>\n\n**Left out to fit:** ${3000 - text.match(/Même/g).length} of 3000 under Noise.`,
  );
});

test('folds findings that say the same, and names every hazard', () => {
  const findings = Array.from({ length: 6 }, (_, at) => finding({ address: `vm.v${at}` }));
  const items = formatMarkdown(planReport([], findings), RUN).match(/^- .*/gm);
  expect(items).toHaveLength(1);
  expect(items[0].match(/vm\.v\d/g)).toHaveLength(6);
});

test('once a hazard is left out, so is all that is less severe', () => {
  const findings = [
    finding({ verdict: 'noise' }),
    ...Array.from({ length: 20 }, (_, at) => finding({ message: 'Long. '.repeat(100) + at })),
  ];
  const text = formatMarkdown(planReport([], findings), RUN, 5000);
  expect(text).toContain('15 of 20 under Hazards; 1 of 1 under Noise');
});

test('one endless name does not crowd out the next hazard', () => {
  const findings = [finding({ address: 'a'.repeat(1e6) }), finding({ message: 'Second.' })];
  expect(formatMarkdown(planReport([], findings), RUN)).toContain('Second.');
});

test('a caveat that resources share is given once', () => {
  const resources = ['a.a', 'a.b', 'a.c'].map((address) => resource({ address, caveats: ['Unknown release.'] }));
  expect(formatMarkdown(planReport(resources, []), RUN)).toContain('- `a.a`, `a.b` and `a.c`: Unknown release.\n');
});

test('mentions, references and bare links are broken up', () => {
  expect(prose('@team #1 https://example.com www.example.com')).toBe(
    '@&#8203;team #&#8203;1 https\\://example.com www\\.example.com',
  );
});

test('any text comes back from its code span', () => {
  const property = fc.property(hostileText, (text) => {
    const tokens = inlineTokens(code(text)).map(({ type, content }) => [type, content.trim()]);
    expect(tokens).toEqual([['code_inline', printable(text).trim()]]);
  });
  fc.assert(property, SEEDED);
});

test('hostile text adds no markup but code spans', () => {
  const structure = (report) =>
    markdown
      .parse(formatMarkdown(report, RUN), {})
      .flatMap((token) => [token, ...(token.children ?? [])])
      .map(({ type }) => type)
      .filter((type) => type !== 'text' && type !== 'code_inline');
  const property = fc.property(hostileReport, (report) => {
    const allowed = report.findings[0].allowed && { by: 'comment', reason: 'Plain.' };
    const plain = planReport([resource({ caveats: ['Plain.'] })], [finding({ allowed })]);
    expect(structure(report)).toEqual(structure(plain));
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});
