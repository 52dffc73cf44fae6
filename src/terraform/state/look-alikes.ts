import { isJsonObject } from '../../util/json.ts';

const USE_STATE = "Name the root module's folder, or save the output of `terraform state pull`.";

/** Says what text that is no JSON might be. It never quotes the text, which may hold secrets. */
export function describeNonJson(text: string, parserMessage: string): string {
  const start = text.trimStart();
  if (!start) return `is empty, so there is no state in it. ${USE_STATE}`;
  if (start.startsWith('PK\x03\x04')) return `is a saved plan or another archive, not a state. ${USE_STATE}`;
  if (!start.startsWith('{')) return `is not JSON, so it is not a state. ${USE_STATE}`;
  if (/^<{7} /m.test(start)) return 'holds the markers of a merge conflict. Use the side with the higher serial.';
  const offset = /at position (\d+)/.exec(parserMessage)?.[1];
  const place = offset ? ` at line ${text.slice(0, Number(offset)).split('\n').length}` : '';
  return `is not valid JSON${place}: it is cut off, damaged by an edit, or followed by other output. Pull it again, or use its backup.`;
}

/** Says what `document` is, unless it claims to be a state of version 4. */
export function describeLookAlike(document: unknown): string | undefined {
  if (!isJsonObject(document)) return `is JSON, but not a state. ${USE_STATE}`;
  if ('encrypted_data' in document) {
    return "is a state that OpenTofu encrypted. Name the root module's folder, so that tofu decrypts and encrypts it.";
  }
  if ('planned_values' in document || 'resource_changes' in document) return `is a plan, not a state. ${USE_STATE}`;
  if ('format_version' in document) {
    return `is the output of \`show -json\`, which has no serial and cannot be written back. ${USE_STATE}`;
  }
  if ('deployment' in document) return 'is a Pulumi stack export, not a Terraform state. Use a proxmoxve@ target.';
  if (document.version === 4) return undefined;
  if ('backend' in document) return `holds the settings of a backend, not the state in it. ${USE_STATE}`;
  if (typeof document.version !== 'number') return `is JSON, but not a state. ${USE_STATE}`;
  return document.version < 4
    ? `is a state of version ${document.version}, from Terraform 0.11 or older. Apply once with Terraform 0.13, which converts it.`
    : `is a state of version ${document.version}, and tfpx knows only version 4. Look for a newer tfpx.`;
}
