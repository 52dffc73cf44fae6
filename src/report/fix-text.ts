import { listOf } from '../rules/wording.ts';
import type { Wording } from './migration-text.ts';

export const fixing: Wording = ({ to, files, resources }) => {
  const work = `${resources.length} ${resources.length === 1 ? 'guest' : 'guests'} on ${to}, in ${listOf(files, 5)}`;
  return {
    unchanged: `Nothing to fix on ${to}.`,
    ready: `Ready to fix ${work}. Nothing was written.`,
    written: `Fixed ${work}.`,
  };
};
