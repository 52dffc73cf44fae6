import { execFileSync } from 'node:child_process';

// Command tests run the bundle, and the HCL parser's wasm is only found in it.
export function setup() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
