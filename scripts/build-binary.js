// Makes release/: the Node that runs this with the built package inside it, and the licences that must go with that.
// https://nodejs.org/api/single-executable-applications.html
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import glob from 'fast-glob';
import { inject } from 'postject';
import { withNodeNotice } from './notices.js';

const BINARY = join('release', process.platform === 'win32' ? 'tfpx.exe' : 'tfpx');

/** All that the npm package holds, so that `readPackageFile` finds the same files in both. */
function packageFiles() {
  const { files } = JSON.parse(readFileSync('package.json', 'utf8'));
  return glob.sync(
    files.flatMap((path) => [path, `${path}/**`]),
    { suppressErrors: true },
  );
}

async function makeBlob(folder) {
  const [main, config, output] = ['main.cjs', 'config.json', 'blob'].map((name) => join(folder, name));
  await build({ entryPoints: ['scripts/binary-main.cjs'], outfile: main, bundle: true, platform: 'node' });
  const assets = Object.fromEntries(packageFiles().map((path) => [path, path]));
  // Node's `useCodeCache` would take `import()` away, which plugins need. The bundle has a cache of its own.
  writeFileSync(config, JSON.stringify({ main, output, assets, disableExperimentalSEAWarning: true }));
  execFileSync(process.execPath, ['--experimental-sea-config', config], { stdio: 'pipe' });
  return readFileSync(output);
}

/** macOS runs no program whose signature does not match. */
function codesign(...args) {
  if (process.platform === 'darwin') execFileSync('codesign', [...args, BINARY], { stdio: 'inherit' });
}

const notices = withNodeNotice(readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8'));
rmSync('release', { recursive: true, force: true });
mkdirSync('release');
writeFileSync('release/THIRD-PARTY-NOTICES.txt', notices);
copyFileSync('LICENSE', 'release/LICENSE');

const folder = mkdtempSync(join(tmpdir(), 'tfpx-binary-'));
try {
  const blob = await makeBlob(folder);
  copyFileSync(process.execPath, BINARY);
  chmodSync(BINARY, 0o755);
  codesign('--remove-signature');
  await inject(BINARY, 'NODE_SEA_BLOB', blob, {
    sentinelFuse: 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
    machoSegmentName: 'NODE_SEA',
  });
  codesign('--sign', '-');
} finally {
  rmSync(folder, { recursive: true });
}
