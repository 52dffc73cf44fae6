// Runs the command in its arguments, then saves the bytecode of every function that ran.
import { writeFileSync } from 'node:fs';
import v8 from 'node:v8';
import { CODE_CACHE, loadBundle } from '../bin/load-bundle.js';

// V8 accepts a cache only under the flags that it was made with, and the cache is read before tfpx sets any.
v8.setFlagsFromString = () => undefined;

const { script, runCommandLine } = loadBundle();
runCommandLine();
process.on('exit', () => writeFileSync(CODE_CACHE, script.createCachedData()));
