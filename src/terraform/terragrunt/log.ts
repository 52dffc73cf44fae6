import { isJsonObject, jsonIn, stringIn } from '../../util/json.ts';
import { logLines, withoutColour } from '../../util/log-lines.ts';
import type { Output } from '../plan-text/line-reader.ts';

/** `STDOUT [app] tofu: `, after the time, which is gone by now. Only a run of several units names them. */
const TEXT_RECORD = /^(STDOUT|STDERR|ERROR|WARN|INFO|DEBUG|TRACE) +(?:\[([^\]]*)\] )?([\w.-]+:(?: |$))?/;
/** `--log-format key-value`. The message comes last, and is not quoted. */
const KEY_VALUE_RECORD = /^time=\S+ level=(\w+) (?:prefix=(.{0,1000}?) )?(tf-path=.{0,1000}? )?msg=/;
/** The list of the units that a run is about to go through. */
const QUEUED_UNIT = /^- Unit (\S+)/;
/** `--terragrunt-include-module-prefix`, before release 0.67. */
const OLD_RECORD = /^\[([\w./-]*\/[\w./-]*)\](?: |$)/;

interface LogRecord {
  level: string;
  unit: string;
  /** Terragrunt says it, and does not pass it on from Terraform. */
  isOwn?: boolean;
  lines: string[];
}

function jsonRecord(line: string): LogRecord | undefined {
  if (!line.startsWith('{') || !line.includes('"msg"')) return undefined;
  const record = jsonIn(line);
  if (!isJsonObject(record) || typeof record.msg !== 'string' || typeof record.level !== 'string') return undefined;
  const unit = stringIn(record['working-dir'] ?? record.prefix) ?? '';
  const lines = withoutColour(record.msg).replace(/\n$/, '').split(/\r?\n/);
  return {
    level: record.level.toUpperCase(),
    unit: unit.split('/.terragrunt-cache/')[0] ?? '',
    isOwn: !('tf-path' in record),
    lines,
  };
}

function textRecord(line: string): LogRecord | undefined {
  const [prefix, level, unit = '', program] = TEXT_RECORD.exec(line) ?? [];
  if (prefix && level) return { level, unit, isOwn: !program, lines: [line.slice(prefix.length)] };
  const [pairs, lowerLevel, named = '', path] = KEY_VALUE_RECORD.exec(line) ?? [];
  if (pairs && lowerLevel)
    return { level: lowerLevel.toUpperCase(), unit: named, isOwn: !path, lines: [line.slice(pairs.length)] };
  const [oldPrefix, folder] = OLD_RECORD.exec(line) ?? [];
  return oldPrefix && folder ? { level: 'STDOUT', unit: folder, lines: [line.slice(oldPrefix.length)] } : undefined;
}

/**
 * Splits a log into each Terragrunt unit's output: units run at once, and their lines interleave.
 * The last output holds the lines with no prefix, which are all of them if Terragrunt was not used.
 */
export function splitByUnit(text: string, name: string): Output[] {
  const plain: Output & { numbers: number[] } = { name, lines: [], numbers: [] };
  const units = new Map<string, Output & { numbers: number[] }>();
  let isTerragrunt = false;
  const complaining = new Set<Output>();
  logLines(text, name).forEach((line, index) => {
    const record = textRecord(line) ?? jsonRecord(line);
    if (!record) {
      plain.lines.push(line);
      plain.numbers.push(index + 1);
    } else {
      // Terragrunt's own remarks may fall in the middle of a resource, so they are an output of their own.
      const key = `${/^(?:STDOUT|STDERR|ERROR)$/.test(record.level)} ${record.unit}`;
      const unit = units.get(key) ?? {
        name: record.unit ? `${name} [${record.unit}]` : name,
        unit: record.unit,
        lines: [],
        numbers: [],
      };
      units.set(key, unit);
      isTerragrunt ||= record.level === 'STDOUT' && !record.isOwn;
      if (record.level === 'ERROR' && record.isOwn) complaining.add(unit);
      for (const printed of record.lines) {
        unit.lines.push(printed);
        unit.numbers.push(index + 1);
      }
    }
  });
  // Other programs also start a line with ERROR.
  for (const output of complaining) output.failed = isTerragrunt;
  return [...units.values(), plain];
}

/** The units that Terragrunt said it would run. */
export function queuedUnits(outputs: readonly Output[]): Set<string> {
  return new Set(outputs.flatMap(({ lines }) => lines.flatMap((line) => QUEUED_UNIT.exec(line)?.[1] ?? [])));
}
