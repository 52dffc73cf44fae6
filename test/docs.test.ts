import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { tfpx } from './support/cli.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const pages = fastGlob
  .sync(['README.md', 'docs/**/*.md'], { cwd: ROOT })
  .map((page) => ({ page, text: readFileSync(join(ROOT, page), 'utf8') }));
const blocksOf = (language: string) =>
  pages.flatMap(({ page, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, block]) => ({ page, block })),
  );

const examples = blocksOf('console').flatMap(({ page, block }) =>
  block
    .split(/^\$ tfpx /m)
    .slice(1)
    .map((example) => ({ page, command: example.split('\n')[0], shown: example.split('\n').slice(1, -1) })),
);

test.each(examples)('$page: tfpx $command prints what the page shows', ({ command, shown }) => {
  // A line of three dots stands for any number of lines.
  const pattern = shown
    .map((line) => (line === '...' ? '(?:.*\n)*?' : `${line.replace(/[^\w ]/g, '\\$&')}\n`))
    .join('');
  const { stdout, stderr } = tfpx(command.split(' '), { cwd: ROOT });
  expect(stdout + stderr).toMatch(new RegExp(`^${pattern}$`));
});

test('every flag that a page passes to tfpx exists', () => {
  const calls = pages.flatMap(({ page, text }) =>
    [...text.matchAll(/\btfpx ((?:lint|migrate)-\w+|upgrade|adopt|restore)\b([^`|\n#]*)/g)].map(
      ([, command, rest]) => ({
        page,
        command,
        rest,
      }),
    ),
  );
  const help = new Map(
    [...new Set(calls.map(({ command }) => command))].map((command) => [command, tfpx([command, '--help']).stdout]),
  );
  const unknown = calls.flatMap(({ page, command, rest }) =>
    (rest.match(/(?<= )--[\w-]+/g) ?? [])
      .filter((flag) => !new RegExp(`${flag}\\s`).test(help.get(command)))
      .map((flag) => `${page}: ${command} ${flag}`),
  );
  expect([calls.length > 20, unknown]).toEqual([true, []]);
});

test('every link leads to a file, and to a heading in it', () => {
  const slug = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = pages.flatMap(({ page, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = join(ROOT, file ? join(dirname(page), file) : page);
      const headings = () =>
        readFileSync(target, 'utf8')
          .match(/(?<=^#+ ).*/gm)
          .map(slug);
      return existsSync(target) && (!anchor || headings().includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
