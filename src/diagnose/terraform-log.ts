import type { Output } from '../terraform/plan-text/line-reader.ts';
import { isJsonObject, jsonIn, objectsIn, stringIn, type JsonObject } from '../util/json.ts';
import { MAX_MESSAGE, MAX_MESSAGE_LINES, oneLine, type LoggedError } from './logged-error.ts';
import { ADDRESS, Progress } from './progress.ts';

/** The bar of Terraform's box, also as a wrong code page shows it, and all that a wrapper put before it. */
const BAR = /^(?:.{0,200}?(?:│|â”‚|Γöé)|\s{0,40}\|) ?/;
const BOX_EDGE = /[╷╵]|â•[·µ]|Γò[╖╡]|^\s*```/;
const HEAD = /^\s{0,12}(?:##\[error\]|::error::|[*`"]{1,3} ?)?(Error|Warning): ?(.*)/;
const PANIC = /^\s*(?:panic|fatal error): /;
const CRASHED_PLUGIN = /(?:Stack trace from the|Error: The) terraform-provider-([a-z\d-]{1,60})/;
const FRAME = /^\s*[\w./-]{1,200}\.(?:\(\*?\w{1,80}\)\.)?(\w{1,80})\(/;

/** A line of `TF_LOG`. GitHub Actions may have eaten the start of its time. */
const DEBUG_RECORD = /^(?:Error: \S{1,40} )?\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\] +(?:provider\.\S{1,100}: )?/;
const FAILED_VERTEX = /^vertex "(.{1,500}?)" error: (.*)/;

/** What a wrapper adds to say that Terraform failed. */
const ECHO =
  /^(?:(?:Process completed|Terraform exited|OpenTofu exited|The process) .{0,200}(?:code|status) \d+|exit status \d+)\.?$/;
/** What follows from a crash. */
const AFTERMATH =
  /^(?:Plugin did not respond|Request cancelled|Plugin error|rpc error: code = (?:Unavailable|Canceled))/;
const TRAILER = /^\s*(?:Releasing state lock|::\w+|##\[|make(?:\[\d+\])?: |ERRO\[|goroutine \d)/;

const WITH = new RegExp(String.raw`^\s*with (${ADDRESS}|\S{0,300}provider\[\S{1,200}),?\s*$`);
const PLACE = /^\s*on (.{1,500}?) line (\d+)(?:, in (resource|data|provider) "([\w-]+)"(?: "([\w-]+)")?)?/;
/** The user's HCL, and the values under it. */
const QUOTED = /^\s*(?:\d+:(?: |$)|[├│|]|\(source code not available\))/;
const EMPTY_VALUE = /(?<=[.\s])\w{1,80}(?:\[\d+\])? is (?:empty list|list of (?:list of )?string with [01] element)/;
const NAMED_IN_TEXT = new RegExp(
  String.raw`(?:Error decoding "|When applying changes to |When expanding the plan for |planned an invalid value for )(${ADDRESS})`,
);
const NAMED_PROVIDER = /provider[[ ]\\?"(?:[\w.-]{1,100}\/)?([\w-]{1,60}\/[\w-]{1,60})\\?"/i;

/** An error's lines, as they are gathered. */
interface Draft {
  error: LoggedError;
  lines: string[];
}

function takePlace(error: LoggedError, [, file = '', line, kind, type, name]: RegExpExecArray): void {
  error.location ??= { file, line: Number(line), column: 1 };
  if (kind === 'provider') error.source ??= type;
  else if (kind) error.type ??= type;
  // Old releases print no address. Inside a module, the block's name is not enough for one.
  if (kind === 'resource' && !/[/\\]/.test(file)) error.address ??= `${type}.${name}`;
}

function finish({ error, lines }: Draft): void {
  const prose = lines.filter((line) => {
    const [subject, place] = [WITH.exec(line)?.[1], PLACE.exec(line)];
    if (subject?.includes('provider[')) error.source = NAMED_PROVIDER.exec(subject)?.[1];
    else if (subject) error.address = subject;
    if (place) takePlace(error, place);
    const empty = EMPTY_VALUE.exec(line)?.[0];
    if (empty) error.clues = empty;
    return !subject && !place && !QUOTED.test(line);
  });
  error.detail = oneLine([error.detail, ...prose]);
  error.address ??= NAMED_IN_TEXT.exec(error.detail)?.[1];
  error.source ??= NAMED_PROVIDER.exec(error.detail)?.[1];
}

/** Reads the lines of one Terraform run after another. */
class LogReader {
  private readonly errors: LoggedError[] = [];
  private readonly progress = new Progress();
  private draft?: Draft;
  private crash?: LoggedError;
  private crashedPlugin?: string;

  read(written: string, isPlanLine: boolean): void {
    if (written.startsWith('{') && this.readDocument(jsonIn(written))) return;
    const line = written.slice(0, MAX_MESSAGE);
    const [record] = DEBUG_RECORD.exec(line) ?? [];
    const text = record ? line.slice(record.length) : line.replace(BAR, '');
    const [, severity, summary = ''] = (isPlanLine ? undefined : HEAD.exec(text)) ?? [];
    const plugin = CRASHED_PLUGIN.exec(text)?.[1];
    if (plugin) this.notePlugin(plugin, severity !== undefined);
    else if (!isPlanLine && PANIC.test(text)) this.openCrash(text.trim());
    else if (this.crash && !this.draft && FRAME.test(text)) this.addFrame(this.crash, text);
    else if (record) this.readRecord(text);
    else if (severity) this.open(severity, summary);
    else if (this.progress.read(line) || isPlanLine || BOX_EDGE.test(line) || TRAILER.test(line)) this.close();
    else if (this.draft && this.draft.lines.length < MAX_MESSAGE_LINES) this.draft.lines.push(text);
  }

  /** An event of `-json`, or the whole output of `validate -json`. */
  readDocument(document: unknown): boolean {
    if (!isJsonObject(document)) return false;
    if ('valid' in document) {
      this.progress.stage = 'validate';
      for (const diagnostic of objectsIn(document.diagnostics)) this.readDiagnostic(diagnostic);
    } else if (isJsonObject(document.diagnostic)) this.readDiagnostic(document.diagnostic);
    else if (typeof document['@message'] === 'string') this.progress.read(document['@message'].slice(0, MAX_MESSAGE));
    return 'valid' in document || '@level' in document;
  }

  end(): LoggedError[] {
    this.close();
    const { crash } = this;
    const victims = crash ? this.errors.filter(({ summary }) => AFTERMATH.test(summary)) : [];
    const errors = this.errors.flatMap((error) => {
      if (error === crash && victims.length > 0) return [];
      if (!crash || !AFTERMATH.test(error.summary)) return error;
      return { ...error, summary: crash.summary, clues: crash.clues, source: crash.source };
    });
    return errors.some(({ form }) => form === 'error') ? errors : [...errors, ...this.progress.stalls()];
  }

  private open(severity: string, summary: string): Draft | undefined {
    this.close();
    if (ECHO.test(summary.trim())) return undefined;
    const form = severity.toLowerCase() === 'warning' ? 'warning' : 'error';
    this.draft = { error: { tool: 'terraform', form, summary: oneLine([summary]), detail: '' }, lines: [] };
    return this.draft;
  }

  private close(): void {
    if (!this.draft) return;
    const { error } = this.draft;
    finish(this.draft);
    this.draft = undefined;
    if (!error.summary) [error.summary, error.detail] = [error.detail, ''];
    const only = error.address || error.source ? undefined : this.progress.onlyRunning();
    error.type ??= typeIn(error.address ?? only);
    this.errors.push(Object.assign(error, this.progress.contextOf(error.address)));
  }

  private readDiagnostic({ severity, summary, detail, address, range }: JsonObject): void {
    const error = this.open(stringIn(severity) ?? '', stringIn(summary) ?? '')?.error;
    if (!error) return;
    const { filename, start } = isJsonObject(range) ? range : ({} as JsonObject);
    if (typeof filename === 'string' && isJsonObject(start)) {
      error.location = { file: filename, line: Number(start.line), column: Number(start.column) };
    }
    error.detail = stringIn(detail) ?? '';
    const subject = stringIn(address)?.slice(0, MAX_MESSAGE);
    if (subject?.includes('provider[')) error.source = NAMED_PROVIDER.exec(subject)?.[1];
    else error.address = subject;
    this.close();
  }

  private readRecord(text: string): void {
    const [, vertex, summary] = FAILED_VERTEX.exec(text) ?? [];
    if (!vertex || !summary || vertex.endsWith('(expand)')) return;
    this.open('error', summary)?.lines.push(`with ${vertex.replaceAll('\\"', '"')},`);
    this.close();
  }

  private notePlugin(name: string, isError: boolean): void {
    this.close();
    this.crashedPlugin = name;
    if (isError && !this.crash) this.openCrash('The plugin crashed');
  }

  private openCrash(summary: string): void {
    this.close();
    if (this.crash) return;
    this.crash = this.open('error', summary)?.error;
    if (this.crash) this.crash.source = this.crashedPlugin;
    this.close();
  }

  private addFrame(crash: LoggedError, line: string): void {
    const { clues = '' } = crash;
    if (clues.length < MAX_MESSAGE) crash.clues = `${clues}${FRAME.exec(line)?.[1]} `;
  }
}

/** The last but one name of an address. */
export function typeIn(address: string | undefined): string | undefined {
  return address
    ?.replace(/\["(?:[^"\\]|\\.){0,300}"\]/g, '')
    .split('.')
    .at(-2);
}

export function terraformErrors({ lines, read }: Output): LoggedError[] {
  const reader = new LogReader();
  const isDocument = lines[0] === '{' && reader.readDocument(jsonIn(lines.join('\n')));
  if (!isDocument) lines.forEach((line, index) => reader.read(line, read?.[index] === 1));
  return reader.end();
}
