import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const RULE = `\n\n${'-'.repeat(80)}\n\n`;

function noticeOf(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  // The MPL asks for the way to the source.
  const source = repository ? [`Source: ${repository.url ?? repository}`] : [];
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts, ...source].join('\n\n');
}

/** The licences of the packages that `files` come from. The bundle copies their code, so it must carry these. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const go = `Go, whose runtime is in the files of @cdktf/hcl2json\n\n${readFileSync('scripts/go-license.txt', 'utf8').trim()}`;
  const notices = ['tfpx bundles the packages below.', ...[...folders].sort().map(noticeOf), go];
  return `${notices.join(RULE)}\n`;
}

/** Adds the licence of the running Node, which covers V8, OpenSSL and its other parts. */
export function withNodeNotice(notices) {
  // As Node's own archives have it, then that for Windows, then the packages for Debian.
  const places = ['../LICENSE', 'LICENSE', '../share/doc/nodejs/LICENSE'].map((it) =>
    join(dirname(process.execPath), it),
  );
  const licence = places
    .filter((path) => existsSync(path))
    .map((path) => readFileSync(path, 'utf8'))
    .find((text) => text.startsWith('Node.js is licensed'));
  if (!licence) throw new Error(`Node's licence is in none of ${places.join(', ')}. Use a Node from nodejs.org.`);
  return `${notices.trimEnd()}${RULE}Node.js ${process.versions.node}\n\n${licence}`;
}
