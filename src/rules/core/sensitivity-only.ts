import { isDeepStrictEqual } from 'node:util';
import { markedPaths } from '../../terraform/marks.ts';
import { formatPath } from '../../util/attribute-path.ts';
import { named, say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

export const sensitivityOnly: CoreRule = {
  id: 'core/sensitivity-only',
  summary: 'An update changes only whether a value is marked sensitive.',
  actions: ['update'],
  checkPlan({ lines, before, after, resource }, report) {
    if (lines.length > 0 || !isDeepStrictEqual(before, after)) return;
    const [was = [], is = []] = [resource.beforeSensitive, resource.afterSensitive].map((marks) => markedPaths(marks));
    const [wasMarked, isMarked] = [new Set(was.map(formatPath)), new Set(is.map(formatPath))];
    const remarked = [...was, ...is].filter(
      (path) => wasMarked.has(formatPath(path)) !== isMarked.has(formatPath(path)),
    );
    // A key below the top may itself be the secret that one side marks.
    const names = [...new Set(remarked.map((path) => path[0] ?? 'the resource'))].map(String);
    if (names.length === 0) return;
    report.noise({
      path: remarked[0]?.slice(0, 1),
      message: say`Only the sensitive mark on ${named(names)} changes. The value is the same, and the provider is not called.`,
      help: say`{Apply} once to record the mark.`,
    });
  },
};
