import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatGithub } from '../../src/report/github.ts';
import { formatGitlab } from '../../src/report/gitlab.ts';
import { formatJunit } from '../../src/report/junit.ts';
import { formatMarkdown } from '../../src/report/markdown.ts';
import { jsonForLog } from '../../src/report/printable.ts';
import { formatSarif } from '../../src/report/sarif.ts';
import { formatText } from '../../src/report/text.ts';
import { hostileReport, hostileText, RUN, SEEDED } from '../support/reports.ts';

test.each(
  [formatGithub, formatGitlab, formatJunit, formatMarkdown, formatSarif].map((format) => [format.name, format]),
)('%s lets no control character, workflow command or quick action through', (_, format) => {
  const property = fc.property(hostileReport, (report) => {
    const text = format(report, RUN);
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\u2028\u202e]|##[a-z]*\[|section_(start|end):/iu);
    expect(text.match(/^\s*(::|\/)/gm) ?? []).toHaveLength(format === formatGithub ? 1 : 0);
  });
  fc.assert(property, SEEDED);
});

test('the text and JSON reports hold no command of a CI system', () => {
  const property = fc.property(hostileReport, (report) => {
    expect(formatText(report, false) + jsonForLog(report)).not.toMatch(/##[a-z]*\[|section_(start|end):/i);
  });
  fc.assert(property, SEEDED);
});

test('JSON for a log parses to the same value', () => {
  const property = fc.property(hostileText, (text) => {
    expect(JSON.parse(jsonForLog([text]))).toEqual([text]);
  });
  fc.assert(property, SEEDED);
});
