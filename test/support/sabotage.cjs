// Preloaded into tfpx. It counts the steps that change a project, and at step SABOTAGE_AT does what SABOTAGE says:
// a signal's name sends that signal, and ENOSPC fails the step. A write is cut off half way.
const childProcess = process.getBuiltinModule('node:child_process');
const fs = process.getBuiltinModule('node:fs');

const { SABOTAGE, SABOTAGE_AT, SABOTAGE_ONLY } = process.env;
let steps = 0;

/** `SABOTAGE_ONLY` is a pattern for the kinds of step to count. That of a write is the file's path. */
function step(kind, begin = () => {}) {
  if ((SABOTAGE_ONLY && !kind.match(SABOTAGE_ONLY)) || ++steps !== Number(SABOTAGE_AT)) return;
  if (SABOTAGE === 'SIGKILL' || SABOTAGE === 'ENOSPC') begin();
  if (SABOTAGE === 'ENOSPC') throw new Error('ENOSPC: no space left on device');
  process.kill(process.pid, SABOTAGE);
}

const { openSync, writeFileSync, ftruncateSync, renameSync } = fs;
const paths = new Map();
const isBackup = (file) => /\.(before|after)$/.test(paths.get(file));

fs.openSync = (path, ...rest) => {
  const file = openSync(path, ...rest);
  paths.set(file, String(path));
  return file;
};
fs.writeFileSync = (file, bytes, ...rest) => {
  // Backups are all alike, so the first stands for them.
  if (typeof file === 'number' && (!isBackup(file) || /1-[^/]*before$/.test(paths.get(file)))) {
    step(paths.get(file), () => fs.writeSync(file, bytes.subarray(0, bytes.length / 2)));
  }
  return writeFileSync(file, bytes, ...rest);
};
fs.ftruncateSync = (file, length) => {
  if (!paths.get(file).includes('.tfpx')) step('truncate');
  return ftruncateSync(file, length);
};
fs.renameSync = (...names) => {
  step('rename');
  return renameSync(...names);
};

const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  if (args.includes('push')) step('push');
  const child = spawn(command, args, options);
  if (args.includes('push')) child.on('close', () => step('push'));
  return child;
};
