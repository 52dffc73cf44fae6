// Preloaded into a measured process: reports its peak resident size, in KiB, on descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
