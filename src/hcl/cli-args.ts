import { InputError } from '../util/errors.ts';

/** One piece of a word, or what stands between words. Nothing is expanded: `$(…)` and `$HOME` are text. */
const PIECE =
  /(?<blank>[ \t\r\n]+)|'(?<single>[^']*)'|"(?<double>(?:\\.|[^"\\])*)"|(?<bare>\\.|\$\([^)]*\)|`[^`]*`|.)/gs;

const unescaped = (text: string): string => text.replace(/\\(.)/gs, '$1');

/** As go-shellwords splits, which differs from a shell: a backslash escapes anything in double quotes too. */
function wordsOf(env: NodeJS.ProcessEnv, name: string): string[] {
  const words: string[] = [];
  let isInWord = false;
  for (const { groups: { blank, single, double, bare = '' } = {} } of (env[name] ?? '').matchAll(PIECE)) {
    // Terraform drops the rest without a word.
    if (/^[;&|<>]$/.test(bare)) break;
    if (/^['"`()\\]$/.test(bare)) throw new InputError(`Terraform cannot split ${name}: it has a stray ${bare} sign.`);
    if (!blank) words.push((isInWord ? words.pop() : '') + (single ?? unescaped(double ?? bare)));
    isInWord = !blank;
  }
  return words;
}

/**
 * What Terraform and OpenTofu put before the typed arguments of a command, such as `plan` or `state pull`.
 * `TF_CLI_ARGS` comes last, so it wins over the command's own variable.
 */
export function cliArgs(env: NodeJS.ProcessEnv, command: string): string[] {
  return [...wordsOf(env, `TF_CLI_ARGS_${command.replace(/[ -]/g, '_')}`), ...wordsOf(env, 'TF_CLI_ARGS')];
}

/** Each use of the named flags, in order. `-name=value`, `-name value` and both with two dashes are alike. */
export function flagsIn(words: readonly string[], names: readonly string[]): { name: string; value: string }[] {
  const flags = [];
  for (let at = 0; at < words.length; at++) {
    const [, name = '', value] = /^--?([^=]+)(?:=(.*))?$/s.exec(words[at] ?? '') ?? [];
    if (names.includes(name)) flags.push({ name, value: value ?? words[++at] ?? '' });
  }
  return flags;
}
