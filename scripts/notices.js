import { readdirSync, readFileSync } from 'node:fs';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
}

/** The licences of the packages that `files` come from. The bundle copies their code, so it must carry these. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = ['tfpx bundles the packages below.', ...[...folders].sort().map(noticeOf)];
  return `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
