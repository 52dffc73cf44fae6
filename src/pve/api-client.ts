import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { MEBIBYTE } from '../files/read.ts';
import { InputError } from '../util/errors.ts';
import { interruption } from '../util/interruption.ts';
import { isJsonObject, type Json } from '../util/json.ts';
import type { ApiSettings } from './api-settings.ts';

/** Reads one path of the API. Besides the login, nothing but GET is ever sent. */
export type ApiReader = (path: string) => Promise<Json>;

const MAX_REPLY_BYTES = 64 * MEBIBYTE;

/** Messages are made from codes alone: a server's words, or a library's, may repeat a secret. */
function describeStatus(status: number, path: string): string {
  if (status === 401) return "refused the credentials (401). Check the provider's token, or its user and password";
  if (status === 403) return `does not allow reading ${path} (403). Give the user or token VM.Audit on /vms`;
  if (status >= 300 && status < 400) return `redirects (${status}), and tfpx follows none. Name the final address`;
  // The node that was asked passes a request on to the guest's own, and answers with these if that fails.
  if (status >= 595 && status <= 599) {
    return `answers, but cannot reach the node behind ${path} (${status}). Check that this node is up, and that the others trust its certificate`;
  }
  return `answered ${status} for ${path}. Check the provider's API address`;
}

function describeFailure(error: unknown, timedOut: boolean, { timeoutSeconds }: ApiSettings): string {
  if (timedOut) return `did not answer within ${timeoutSeconds} s. Try again, or use --guest-configs`;
  const code = String((error as NodeJS.ErrnoException).code);
  if (/CERT|VERIFY|SELF_SIGNED/.test(code)) {
    return `has a certificate that is not trusted (${code}). Name its CA in NODE_EXTRA_CA_CERTS, or set the provider's insecure flag`;
  }
  if (/^ERR_INVALID_(CHAR|HTTP_TOKEN)$/.test(code)) {
    return "was not asked: the provider's token or headers hold a line break or another stray character";
  }
  return `cannot be reached (${code}). Check the provider's API address, or use --guest-configs`;
}

function dataOf(body: string): Json | undefined {
  try {
    const reply: unknown = JSON.parse(body);
    return isJsonObject(reply) ? reply.data : undefined;
  } catch {
    return undefined;
  }
}

async function send(settings: ApiSettings, path: string, headers: object, form?: URLSearchParams): Promise<Json> {
  const { url, insecure } = settings;
  const failure = (what: string): InputError => new InputError(`The Proxmox API at ${url.origin} ${what}.`);
  const timeout = AbortSignal.timeout(settings.timeoutSeconds * 1000);
  const chunks: Buffer[] = [];
  try {
    const request = (url.protocol === 'http:' ? http : https).request(
      url.origin + url.pathname.replace(/\/$/, '') + path,
      {
        method: form ? 'POST' : 'GET',
        headers: { ...settings.headers, ...headers },
        rejectUnauthorized: !insecure,
        signal: AbortSignal.any([timeout, interruption()]),
      },
    );
    const [response] = (await once(request.end(form?.toString()), 'response')) as [http.IncomingMessage];
    if (response.statusCode !== 200) {
      response.destroy();
      throw failure(describeStatus(response.statusCode ?? 0, path));
    }
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_REPLY_BYTES) throw failure(`sent more than ${MAX_REPLY_BYTES / MEBIBYTE} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    interruption().throwIfAborted();
    throw error instanceof InputError ? error : failure(describeFailure(error, timeout.aborted, settings));
  }
  const data = dataOf(Buffer.concat(chunks).toString());
  if (data === undefined) throw failure(`did not answer ${path} as PVE does. Telmate's address must end in /api2/json`);
  return data;
}

async function authenticate(settings: ApiSettings): Promise<object> {
  const { credentials } = settings;
  if ('token' in credentials) return { Authorization: `PVEAPIToken=${credentials.token}` };
  if ('ticket' in credentials) return { Cookie: `PVEAuthCookie=${credentials.ticket}` };
  const { username, password, otp } = credentials;
  const form = new URLSearchParams({ username, password, ...(otp && { otp }) });
  const reply = await send(settings, '/access/ticket', { 'Content-Type': 'application/x-www-form-urlencoded' }, form);
  if (!isJsonObject(reply) || typeof reply.ticket !== 'string' || reply.NeedTFA) {
    throw new InputError(
      `The login at ${settings.url.origin} gave no ticket, or needs a second factor. Use an API token.`,
    );
  }
  return { Cookie: `PVEAuthCookie=${reply.ticket}` };
}

export async function connect(settings: ApiSettings): Promise<ApiReader> {
  const headers = await authenticate(settings);
  return (path) => send(settings, path, headers);
}
