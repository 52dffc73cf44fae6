import { listOf } from '../rules/wording.ts';
import type { Wording } from './migration-text.ts';

const guests = (count: number): string => `${count} ${count === 1 ? 'guest' : 'guests'}`;

export const adopting: Wording = ({ to, files, resources, blockers }) => {
  const work = `${guests(resources.length)} for ${to}, in ${listOf(files, 5)}`;
  const restarts = resources.filter(({ firstUpdateRestarts }) => firstUpdateRestarts).length;
  const left = new Set(blockers.map(({ address, message }) => address ?? message)).size;
  const rest = [
    restarts > 0 ? ` The first update will restart ${restarts} of them.` : '',
    left > 0 ? ` ${guests(left)} ${left === 1 ? 'is' : 'are'} blocked, and left out.` : '',
  ].join('');
  return {
    unchanged: 'There is no guest left to adopt.',
    ready: `Ready to adopt ${work}. Nothing was written.${rest}`,
    written: `Adopted ${work}.${rest}`,
  };
};
