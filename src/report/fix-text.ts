import { listOf } from '../rules/wording.ts';
import type { Wording } from './migration-text.ts';

export const fixing: Wording = ({ to, files, resources }) => {
  const guests = `${resources.length} ${resources.length === 1 ? 'guest' : 'guests'}`;
  const work = `${resources.length > 0 ? guests : 'what ignore_changes hid'} on ${to}, in ${listOf(files, 5)}`;
  return {
    unchanged: `Nothing to fix on ${to}.`,
    ready: `Ready to fix ${work}. Nothing was written.`,
    written: `Fixed ${work}.`,
  };
};
