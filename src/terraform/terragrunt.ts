import { isJsonObject, stringIn } from '../util/json.ts';
import { logLines, withoutColour } from '../util/log-lines.ts';
import type { Output } from './plan-text/line-reader.ts';

/** `STDOUT [app] tofu: `, after the time, which is gone by now. Only a run of several units names them. */
const TEXT_RECORD = /^(STDOUT|STDERR|ERROR|WARN|INFO|DEBUG|TRACE) +(?:\[([^\]]*)\] )?(?:[\w.-]+:(?: |$))?/;
/** `--terragrunt-include-module-prefix`, before release 0.67. */
const OLD_RECORD = /^\[([\w./-]*\/[\w./-]*)\](?: |$)/;

interface LogRecord {
  level: string;
  unit: string;
  lines: string[];
}

function jsonRecord(line: string): LogRecord | undefined {
  if (!line.startsWith('{') || !line.includes('"msg"')) return undefined;
  let record: unknown;
  try {
    record = JSON.parse(line);
  } catch {
    return undefined;
  }
  if (!isJsonObject(record) || typeof record.msg !== 'string' || typeof record.level !== 'string') return undefined;
  const unit = stringIn(record['working-dir'] ?? record.prefix) ?? '';
  const lines = withoutColour(record.msg).replace(/\n$/, '').split(/\r?\n/);
  return { level: record.level.toUpperCase(), unit: unit.split('/.terragrunt-cache/')[0] ?? '', lines };
}

function textRecord(line: string): LogRecord | undefined {
  const [prefix, level, unit = ''] = TEXT_RECORD.exec(line) ?? [];
  if (prefix && level) return { level, unit, lines: [line.slice(prefix.length)] };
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
  logLines(text, name).forEach((line, index) => {
    const record = textRecord(line) ?? jsonRecord(line);
    if (!record) {
      plain.lines.push(line);
      plain.numbers.push(index + 1);
    } else if (/^(?:STDOUT|STDERR|ERROR)$/.test(record.level)) {
      const unit = units.get(record.unit) ?? {
        name: record.unit ? `${name} [${record.unit}]` : name,
        unit: record.unit,
        lines: [],
        numbers: [],
      };
      units.set(record.unit, unit);
      for (const printed of record.lines) {
        unit.lines.push(printed);
        unit.numbers.push(index + 1);
      }
    }
  });
  return [...units.values(), plain];
}
