import fc from 'fast-check';
import { planReport } from '../../src/lint/report.ts';

export const finding = (fields = {}) => ({
  rule: 'core/tainted',
  verdict: 'hazard',
  address: 'proxmox_vm_qemu.web',
  path: null,
  message: 'It is tainted.',
  help: 'Untaint it.',
  location: { file: 'main.tf', line: 12, column: 3 },
  ...fields,
});

export const resource = (fields = {}) => ({
  address: 'proxmox_vm_qemu.web',
  action: 'replace',
  verdict: 'hazard',
  impact: 'loss',
  caveats: [],
  changes: [],
  ...fields,
});

/** A run in the folder `prod` of a repository. */
export const RUN = {
  command: 'lint-plan',
  failOn: 'hazard',
  repositoryPath: (file: string) => `prod/${file}`,
  anchor: 'plan.json',
};

/** Noise that restarts a guest and has no location, an allowed hazard, and a hazard: the worst last. */
export const MIXED = planReport(
  [
    resource({ address: 'proxmox_vm_qemu.dns', action: 'update', verdict: 'noise', impact: 'restart' }),
    resource({ address: 'proxmox_vm_qemu.old', accepted: 'hazards' }),
    resource({ caveats: ['It may have hidden drives.'] }),
  ],
  [
    finding({
      rule: 'core/empty-string',
      verdict: 'noise',
      address: 'proxmox_vm_qemu.dns',
      path: 'desc',
      message: 'Both mean `unset`.',
      help: 'Remove it.',
      location: null,
    }),
    finding({
      address: 'proxmox_vm_qemu.old',
      location: { file: 'old.tf', line: 1, column: 1 },
      allowed: { by: 'config', reason: 'Rebuilt on purpose.', expires: '2030-01-31' },
    }),
    finding(),
  ],
);

const SYNTAX = [
  '##vso[task.complete]',
  '##VSO[',
  '##teamcity[',
  'section_start:1:a',
  ...['\n', '\r\n', '\n\n', '\t', '\0', '\x1b[31m', '\x85', '\u2028', '\u202e', '\ud800', '\uffff', ' ', '    ', '\\'],
  ...['::error::', '::stop-commands::x', '##[error]', '##', '[', '%0A', '%', ',', ':', '/close'],
  ...['<img src=x>', '</details>', '</failure>', '<!--', ']]>', '&amp;', '"', "'", '{0}', '{', '}'],
  ...['`', '``', '```', '*a*', '_a_', '~~a~~', '|', '# ', '- ', '[a](1)', '![a](https://example.com/a)', '$a$'],
  ...['https://example.com', 'www.example.com', '@team', '#1', 'a', 'é', '😀'],
];

/** Text made of what means something to a terminal, a CI log, Markdown, XML or SARIF. */
export const hostileText = fc
  .array(fc.constantFrom(...SYNTAX), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join(''));

/** One resource and one finding, with hostile text in every field that a user can influence. */
export const hostileReport = fc
  .record({
    plan: hostileText,
    address: hostileText,
    path: hostileText,
    message: hostileText,
    help: hostileText,
    location: fc.record({ file: hostileText, line: fc.constant(1), column: fc.constant(1) }),
    allowed: fc.option(fc.record({ by: fc.constant('comment'), reason: hostileText }), { nil: undefined }),
  })
  .map((fields) =>
    planReport([resource({ plan: fields.plan, address: fields.address, caveats: [fields.help] })], [finding(fields)]),
  );

export const SEEDED = { seed: 7, numRuns: 300 };
