// HashiCorp's parser, as @cdktf/hcl2json compiled it. That package's own loader is not used: it looks for files beside
// its code, sets globals such as `require` and `fs`, and patches `fs` and `process` for the whole program.
import { createContext, runInContext } from 'node:vm';
import { gunzipSync } from 'node:zlib';
import { readPackageFile } from '../../host.ts';
import { apartFromRun } from '../../util/masker.ts';

/** Go's runtime for WebAssembly. */
interface Go {
  importObject: object;
  exited?: boolean;
  run(instance: object): Promise<void>;
}

interface Exported {
  parse(name: string, text: string, done: (problem: string | null) => void): void;
}

declare const WebAssembly: { instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: object }> };

async function start(): Promise<{ go: Go; exported: Exported }> {
  const exported = {} as Exported;
  // Go gets globals of its own, and with them a console that prints nothing.
  const globals = createContext({
    ...{ WebAssembly, crypto, performance, TextEncoder, TextDecoder, setTimeout, clearTimeout },
    global: { __parse_terraform_config_wasm__: exported },
  });
  const go = runInContext(`${readPackageFile('dist/hcl2json/wasm_exec.js').toString()};new Go()`, globals) as Go;
  const code = gunzipSync(readPackageFile('dist/hcl2json/main.wasm.gz'));
  void go.run((await WebAssembly.instantiate(code, go.importObject)).instance);
  return { go, exported };
}

let running: ReturnType<typeof start> | undefined;

/** What is wrong with `text`, in the words of Terraform's own parser. Nothing if it is valid. */
export async function syntaxProblem(name: string, text: string): Promise<string | undefined> {
  const started = (running ??= apartFromRun(start));
  const { go, exported } = await started;
  if (running !== started) return syntaxProblem(name, text);
  const answers: (string | null)[] = [];
  try {
    exported.parse(name, text, (problem) => answers.push(problem));
  } catch {
    // Such as a stack that overflows. No answer was given.
  }
  // A text that crashes the program must not fail the texts after it.
  if (answers.length === 0 || go.exited) running = undefined;
  return answers.length === 0 ? 'The parser crashed.' : (answers[0] ?? undefined);
}
