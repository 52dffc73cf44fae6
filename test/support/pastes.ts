const eachLine = (change: (line: string, index: number) => string) => (text: string) =>
  text.split('\n').map(change).join('\n');

/** What terminals, CI systems and comments do to a plan without losing any of it. */
export const FAITHFUL_PASTES: Record<string, (text: string) => string> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'CR alone': (text) => text.replaceAll('\r', '').replaceAll('\n', '\r'),
  colour: eachLine((line) => `\x1b[0m\x1b[1;33m${line}\x1b[0m`),
  'colour without its escape character': eachLine((line) => `[33m${line}[0m`),
  'GitHub Actions': eachLine((line) => `2025-03-01T10:20:30.1234567Z ${line}`),
  'gh run view --log': eachLine((line) => `plan\tRun terraform plan\t2025-03-01T10:20:30.1234567Z ^[[0m${line}`),
  GitLab: (text) =>
    eachLine((line) => `2025-03-01T10:20:30.123456Z 01O ${line}`)(
      `section_start:1740824430:step_script\r\x1b[0K${text}`,
    ),
  Jenkins: eachLine((line) => `[2025-03-01T10:20:30.123Z] ${line}`),
  'Jenkins in the browser': eachLine((line) => `10:20:30  ${line}`),
  'Docker Compose': eachLine((line) => `terraform-1  | ${line}`),
  'a Markdown fence': (text) => `This is what I get:\n\n\`\`\`hcl\n${text}\n\`\`\`\n\nAny ideas?\n`,
  'a Markdown quote': eachLine((line) => `> ${line}`.trimEnd()),
  'an indented block': eachLine((line) => `    ${line}`),
  'trimmed line ends': eachLine((line) => line.trimEnd()),
  'no-break spaces': eachLine((line) => line.replace(/^ +/, (spaces) => '\u00a0'.repeat(spaces.length))),
  'a diff-style comment': (text) =>
    `\`\`\`diff\n${text.replace(/^( +)([-+~]) (?=\S+ +[={]|resource )/gm, (_, indent, marker) => `${marker.replace('~', '!')} ${indent}`)}\n\`\`\``,
};

/** These lose something, so the reader may know less, but never the wrong thing. */
export const LOSSY_PASTES: Record<string, (text: string) => string> = {
  'lost indentation': eachLine((line) => line.trim()),
  'collapsed spaces': eachLine((line) => line.replace(/ +/g, ' ')),
  'bullets in place of plus signs': eachLine((line) => line.replace(/^( +)\+ (?=\w+ +=)/, '$1  ')),
  'doubled line breaks': (text) => text.replaceAll('\n', '\n\n'),
};
