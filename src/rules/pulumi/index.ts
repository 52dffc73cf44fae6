export { filledDefaults } from './filled-defaults.ts';
export { phantomCdrom } from './phantom-cdrom.ts';
export { phantomSpeed } from './phantom-speed.ts';
export { renamedToken } from './renamed-token.ts';
