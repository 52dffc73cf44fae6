import type { Report } from '../lint/report.ts';
import type { Run } from './entries.ts';
import { jsonForLog } from './printable.ts';

/** Each loads only when it is asked for. */
export const WRITERS = {
  text: async (report, _, colour) => (await import('./text.ts')).formatText(report, colour),
  json: (report) => jsonForLog(report),
  sarif: async (report, run) => (await import('./sarif.ts')).formatSarif(report, run),
  github: async (report, run) => (await import('./github.ts')).formatGithub(report, run),
  gitlab: async (report, run) => (await import('./gitlab.ts')).formatGitlab(report, run),
  junit: async (report, run) => (await import('./junit.ts')).formatJunit(report, run),
  markdown: async (report, run) => (await import('./markdown.ts')).formatMarkdown(report, run),
} satisfies Record<string, (report: Report, run: Run, colour: boolean) => string | Promise<string>>;

export type Format = keyof typeof WRITERS;

export const FORMATS = Object.keys(WRITERS) as Format[];
