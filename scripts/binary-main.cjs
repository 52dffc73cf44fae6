// What the single executable starts with. Its files stay inside it: nothing is unpacked.
const { getRawAsset } = require('node:sea');
const { loadBundle } = require('../bin/load-bundle.js');

// The executable stands for the package's folder, so no file beside it is taken for one of its own.
loadBundle(process.execPath, (path) => Buffer.from(getRawAsset(path))).runCommandLine();
