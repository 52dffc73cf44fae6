import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { upgrade } from '../../src/api/index.ts';
import { formatMigration } from '../../src/report/migration-text.ts';
import { type Edits, estateCopy } from '../support/migrations.ts';
import { withKeys } from './bpg/support.ts';

function upgradeWith(estate: string, edits: Edits, to = 'telmate') {
  const dir = estateCopy(estate, edits);
  return upgrade({ dirs: [dir], to, guestConfigs: `${dir}/pve`, verify: false });
}

/** The commands that a script runs on a node, with a bar between their words. */
function commandsOf(script: string | null, node = 'pve1') {
  const stubs = `hostname() { echo ${node}; }\nqm() { IFS='|'; printf '%s\\n' "$*"; }\npct() { qm pct "$@"; }\n`;
  return execFileSync('sh', ['-c', stubs + script], { encoding: 'utf8' })
    .split('\n')
    .filter(Boolean);
}

const onPosix = test.skipIf(process.platform === 'win32');

onPosix('all the commands are one script, with one restart for each VM that needs it, last', async () => {
  const report = await upgradeWith('telmate-count-two-buses', {
    'pve/301.conf': withKeys({ hostpci0: 'rombar=0,host=0000:01:00', cpu: 'cputype=host', tags: 'a b' }),
    'pve/302.conf': withKeys({ tags: 'a b' }),
  });
  expect(commandsOf(report.script)).toEqual([
    'set|301|--hostpci0|0000:01:00,rombar=0',
    'set|301|--cpu|host',
    'set|301|--tags|a;b',
    'set|302|--tags|a;b',
    'reboot|301',
  ]);
  expect(formatMigration(report, [], (_, text) => text)).toContain(`\n${report.script}`);
});

onPosix('each node runs only the commands for its own guests', async () => {
  const tagged = withKeys({ tags: 'a b' });
  const { script } = await upgradeWith('telmate-containers', { 'pve/210.conf': tagged, 'pve/211.conf': tagged });
  expect([commandsOf(script), commandsOf(script, 'pve2')]).toEqual([
    ['pct|set|210|--tags|a;b'],
    ['pct|set|211|--tags|a;b'],
  ]);
});

onPosix('a value with shell syntax stays one word', async () => {
  const { script } = await upgradeWith('telmate-single-vm', { 'pve/100.conf': withKeys({ tags: "it's $(echo x)" }) });
  expect(commandsOf(script)).toEqual(["set|100|--tags|it's;$(echo;x)"]);
});

test('a command that holds a secret is not in the script', async () => {
  const report = await upgradeWith('telmate-single-vm', {
    'main.tf': (text) => `${text}variable "hidden" {\n  default   = "s3cr3t-w0rd"\n  sensitive = true\n}\n`,
    'pve/100.conf': withKeys({ tags: 'a s3cr3t-w0rd', cipassword: '**********' }),
  });
  expect(JSON.stringify(report)).not.toContain('s3cr3t');
  expect(report.script?.match(/^qm .*/gm)).toEqual(['qm set 100 --delete cipassword']);
});

test('a blocker that takes more than a command has no script', async () => {
  const report = await upgradeWith('telmate-iso-install', {});
  expect([report.status, report.script]).toEqual(['blocked', null]);
});
