import type { LoggedError, Operation, Stage } from './logged-error.ts';

/** A resource address, whose keys may hold anything. */
export const ADDRESS = String.raw`(?:[\w-]{1,200}(?:\[(?:\d+|"(?:[^"\\]|\\.){0,300}")\])?\.){1,24}[\w-]{1,200}(?:\[(?:\d+|"(?:[^"\\]|\\.){0,300}")\])?`;

const STEP = new RegExp(
  String.raw`^\s{0,40}(${ADDRESS})(?: \([\w -]{1,40}\))?: (?:(?:Still )?(creating|modifying|destroying|reading|refreshing state)\.\.\.|(\w{1,20}) complete)`,
  'i',
);
const ELAPSED = /(?:(\d{1,4})h)?(\d{1,4})m\d\d?s elapsed\]/;
const OPERATIONS: Record<string, Operation> = { creating: 'create', modifying: 'update', destroying: 'delete' };

const COMMAND =
  /^(?:.{0,120}?[$#>%❯] ?|\+ |\[command\]\S{0,200}?|(?:##\[group\])?Run |\s{0,8})(?:terraform|tofu|terragrunt)(?:\.exe|-bin)? (?:(?:-\S{1,200}|run|run-all) ){0,4}(init|validate|plan|apply|destroy)\b/;
const INIT = /^\s*Initializing (?:the backend|modules|provider plugins)/;
const PLANNED = /^\s*Plan: (?:\d+ to import, )?(\d+) to add, (\d+) to change, (\d+) to destroy/;
const PLAN_FAILED = /Planning failed\. |planned the following actions, but/;
const SUCCEEDED = /has been successfully initialized|^\s*Success! The configuration|(?:Apply|Destroy) complete! /;

/** A healthy clone takes a few minutes, and a healthy shutdown less. */
const STALLED_MINUTES: Partial<Record<Operation, number>> = { create: 5, delete: 2 };

/** How far a Terraform run has come, from the lines so far. One log may hold several runs. */
export class Progress {
  stage?: Stage;
  private destroysAll = false;
  private readonly running = new Map<string, { operation: Operation; minutes: number }>();
  private readonly destroyed = new Set<string>();

  /** Returns whether the line is about the run, and so no part of an error. */
  read(line: string): boolean {
    const [, address, verb, finished] = STEP.exec(line) ?? [];
    const command = COMMAND.exec(line)?.[1] as Stage | undefined;
    const [planned, added, changed] = PLANNED.exec(line) ?? [];
    if (address && finished) this.finish(address, finished);
    else if (address && verb) this.start(address, OPERATIONS[verb.toLowerCase()], line);
    // An apply or a destroy plans first, and may fail there.
    else if (command) this.restart(command === 'apply' || command === 'destroy' ? undefined : command);
    else if (INIT.test(line)) this.restart('init');
    else if (PLAN_FAILED.test(line)) this.restart('plan');
    else if (SUCCEEDED.test(line)) this.restart(undefined);
    else if (planned) this.restart('plan');
    else return false;
    if (command || planned) this.destroysAll = command === 'destroy' || (added === '0' && changed === '0');
    return true;
  }

  /** What the run was doing when it printed an error. For one that names no resource, what all that were running did. */
  contextOf(address: string | undefined): Pick<LoggedError, 'stage' | 'operation' | 'isReplacement'> {
    const only = this.onlyRunning();
    const operation = this.running.get(address ?? only ?? '')?.operation;
    return { stage: this.stage, operation, isReplacement: operation === 'create' && this.destroyed.has(address ?? '') };
  }

  onlyRunning(): string | undefined {
    return this.running.size === 1 ? [...this.running.keys()][0] : undefined;
  }

  stalls(): LoggedError[] {
    return [...this.running]
      .filter(([, { operation, minutes }]) => minutes >= (STALLED_MINUTES[operation] ?? Infinity))
      .map(([address, { operation, minutes }]) => ({
        tool: 'terraform',
        form: 'stall',
        summary: `Still ${operation === 'create' ? 'creating' : 'destroying'} after ${minutes} minutes`,
        detail: '',
        address,
        ...this.contextOf(address),
      }));
  }

  private restart(stage: Stage | undefined): void {
    this.stage = stage;
    this.running.clear();
    this.destroyed.clear();
  }

  private start(address: string, operation: Operation | undefined, line: string): void {
    if (!operation) {
      // A data source may be read in the middle of an apply.
      if (this.running.size === 0 && (this.destroyed.size === 0 || line.includes('Refreshing'))) this.stage = 'plan';
      return;
    }
    const [, hours = 0, minutes = 0] = ELAPSED.exec(line) ?? [];
    this.running.set(address, { operation, minutes: Number(hours) * 60 + Number(minutes) });
    this.stage = this.destroysAll && operation === 'delete' ? 'destroy' : 'apply';
  }

  private finish(address: string, noun: string): void {
    this.running.delete(address);
    if (noun === 'Destruction') this.destroyed.add(address);
  }
}
