import { lineNumber, type Output, unreadLines } from '../../terraform/plan-text/line-reader.ts';
import { NO_CHANGES } from '../../terraform/plan-text/read.ts';
import { InputError } from '../../util/errors.ts';

const jsonKey = (names: string): string => String.raw`"(?:${names})\\*" ?: ?`;

/** What only a plan holds, wherever it stands in a line. A script that greps for such words does not match. */
const TRACES = Object.entries({
  'plan text': [
    String.raw`will perform the following actions:\s*$`,
    String.raw`# [\w-]+\.[\w-]\S{0,500} (?:will be (?:created|updated in-place|destroyed|replaced|invoked)|(?:is tainted, so (?:it )?)?must be replaced|will no longer be managed)`,
    String.raw`[-+~!.]\s{1,9}resource \\*"[\w-]+\\*" \\*"[\w-]+\\*" \{`,
  ],
  'plan text of Terraform 0.11': [
    String.raw`\w: +"[^"]{0,500}" => (?:<computed>|"[^"]{0,500}" \(forces new resource\))`,
  ],
  'plan JSON': [`${jsonKey('resource_changes|planned_values')}[[{]`],
  'the events of "plan -json"': [String.raw`${jsonKey('type')}\\*"(?:planned_change|change_summary|diagnostic)`],
  'a plan file': ['PK\x03\x04'],
  'a Pulumi preview': [
    String.raw`Previewing (?:update|destroy) \(`,
    String.raw`\[urn=urn:pulumi:`,
    String.raw`\w:\w{1,100}: \((?:create|update|delete|replace)[a-z-]{0,20}\)`,
    `${jsonKey('changeSummary|resourcePreEvent')}\\{`,
    String.raw`${jsonKey('op')}\\*"(?:create|update|delete)[a-z-]{0,20}\\*", ?\\*"urn`,
  ],
}).map(([form, patterns]) => ({ form, pattern: new RegExp(patterns.join('|')) }));

const COUNTS = /Plan:\W{1,4}((?:\d+ to import, )?\d+ to add, \d+ to change, \d+ to destroy)/;
const PLANNING = /: Refreshing state\.\.\.|used the selected providers to generate the following/;

/** PowerShell appends UTF-16 to a file in UTF-8, and other programs the reverse, where two spaces read as a dagger. */
function inOneEncoding(line: string): string {
  const bytes = line.includes('††') ? Buffer.from(line, 'utf16le').toString('latin1') : line;
  return bytes.replaceAll('\0', '');
}

function formIn(line: string): string | undefined {
  const text = inOneEncoding(line);
  return TRACES.find(({ pattern }) => pattern.test(text))?.form;
}

/** The wrapper of setup-terraform repeats all output on one line, as a workflow command. */
function isCopy(line: string, { lines }: Output): boolean {
  const parts = line.split(/(?:%0D)?%0A/).map((part) => part.replaceAll('%25', '%'));
  const isPlan = (part: string): boolean => formIn(part) !== undefined || COUNTS.test(part);
  const plan = parts.slice(parts.findIndex(isPlan), parts.findLastIndex(isPlan) + 1);
  return plan.length > 1 && lines.join('\n').includes(plan.join('\n'));
}

/** Refuses a log in which a line that no reader took belongs to a plan: the verdict would leave that plan out. */
export function refuseUnreadPlans(outputs: readonly Output[]): void {
  // CI systems repeat the summary of a plan in a notice.
  const summaries = new Set(
    outputs.flatMap(({ lines, read }) =>
      lines.flatMap((line, index) => (read?.[index] && COUNTS.exec(line)?.[1]) || []),
    ),
  );
  for (const output of outputs) {
    for (const [index, line] of unreadLines(output).entries()) {
      if (line === '') continue;
      const counts = COUNTS.exec(line)?.[1] ?? '';
      const form = formIn(line) ?? (/[1-9]/.test(counts) && !summaries.has(counts) ? 'plan text' : undefined);
      if (!form || isCopy(line, output)) continue;
      throw new InputError(
        `Line ${lineNumber(output, index)} of ${output.name} is part of ${form}, with a prefix or in a log format that ` +
          'tfpx does not read. Save each plan to a file of its own, as the program prints it, and name them all.',
      );
    }
  }
}

/** Whether the output ends while a plan is being made. Data sources are also read during an apply. */
export function breaksOff({ lines, read, unit }: Output): boolean {
  const began = lines.findLastIndex(
    (line) =>
      (PLANNING.test(line) && !line.includes('%0A')) || (unit !== undefined && !read && line.includes(': Reading...')),
  );
  return (
    began >= 0 &&
    !lines.some(
      (line, index) =>
        index >= began && (read?.[index] || NO_CHANGES.test(line) || line.includes('Changes to Outputs:')),
    )
  );
}
