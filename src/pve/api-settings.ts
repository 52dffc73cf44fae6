import { InputError } from '../util/errors.ts';
import type { JsonObject } from '../util/json.ts';

export type Credentials = { token: string } | { ticket: string } | { username: string; password: string; otp?: string };

export interface ApiSettings {
  /** Up to and including `/api2/json`. */
  url: URL;
  credentials: Credentials;
  insecure: boolean;
  headers: Record<string, string>;
  timeoutSeconds: number;
}

/** An argument of the provider block, else the first of the environment variables that is set. */
type Setting = (argument: string, ...variables: string[]) => string | undefined;
type FoundSettings = Partial<ApiSettings> & Omit<ApiSettings, 'url' | 'credentials'>;

const TIMEOUT_SECONDS = 30;
const BPG_ARGUMENTS = ['endpoint', 'api_token', 'auth_ticket', 'username', 'password', 'insecure'];

function isTrue(text: string | undefined): boolean {
  return /^(1|t|true)$/i.test(text ?? '');
}

function parseUrl(text: string | undefined): URL | undefined {
  if (text === undefined) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url;
  throw new InputError("The provider's API address is not a URL such as https://pve.example.com:8006/.");
}

function login(username?: string, password?: string, otp?: string): Credentials | undefined {
  return username && password ? { username, password, otp } : undefined;
}

/** `Name,value,Name,value`. */
function parseHeaders(text: string | undefined): Record<string, string> {
  const parts = text?.split(',') ?? [];
  return Object.fromEntries(parts.flatMap((name, at) => (at % 2 === 0 ? [[name.trim(), parts[at + 1] ?? '']] : [])));
}

function telmateSettings(setting: Setting): FoundSettings {
  const tokenId = setting('pm_api_token_id', 'PM_API_TOKEN_ID');
  const secret = setting('pm_api_token_secret', 'PM_API_TOKEN_SECRET');
  return {
    url: parseUrl(setting('pm_api_url', 'PM_API_URL')),
    credentials:
      tokenId && secret
        ? { token: `${tokenId}=${secret}` }
        : login(setting('pm_user', 'PM_USER'), setting('pm_password', 'PM_PASS'), setting('pm_otp', 'PM_OTP')),
    insecure: isTrue(setting('pm_tls_insecure', 'PM_TLS_INSECURE')),
    headers: parseHeaders(setting('pm_http_headers', 'PM_HTTP_HEADERS')),
    // The provider's limit is for whole tasks, such as a clone, so it can only shorten ours.
    timeoutSeconds: Math.min(Number(setting('pm_timeout', 'PM_TIMEOUT')) || TIMEOUT_SECONDS, TIMEOUT_SECONDS),
  };
}

function bpgSettings(anySetting: Setting): FoundSettings {
  const setting = (argument: string): string | undefined =>
    anySetting(argument, `PROXMOX_VE_${argument.toUpperCase()}`, `PM_VE_${argument.toUpperCase()}`);
  const [endpoint, token, ticket] = [parseUrl(setting('endpoint')), setting('api_token'), setting('auth_ticket')];
  const fallback = ticket ? { ticket } : login(setting('username'), setting('password'), setting('otp'));
  return {
    url: endpoint && new URL('/api2/json', endpoint),
    credentials: token ? { token } : fallback,
    insecure: isTrue(setting('insecure')),
    headers: {},
    timeoutSeconds: TIMEOUT_SECONDS,
  };
}

function settingsOf(block: JsonObject, env: NodeJS.ProcessEnv): FoundSettings[] {
  const setting: Setting = (argument, ...variables) => {
    const value = block[argument];
    const written = value === undefined || typeof value === 'object' ? '' : String(value);
    return [written, ...variables.map((name) => env[name])].find(Boolean);
  };
  if (Object.keys(block).some((argument) => argument.startsWith('pm_'))) return [telmateSettings(setting)];
  if (BPG_ARGUMENTS.some((argument) => argument in block)) return [bpgSettings(setting)];
  return [telmateSettings(setting), bpgSettings(setting)];
}

/**
 * How the provider itself would reach the cluster. `blocks` holds the arguments of each `provider "proxmox"` block;
 * one that is not known before a plan is `undefined`.
 */
export function resolveApiSettings(blocks: readonly JsonObject[], env: NodeJS.ProcessEnv): ApiSettings {
  const found = (blocks.length > 0 ? blocks : [{}]).flatMap((block) => settingsOf(block, env));
  const origins = new Set(found.flatMap(({ url }) => url?.origin ?? []));
  if (origins.size === 0) {
    throw new InputError(
      '--from-api knows no address of the cluster. Set PM_API_URL or PROXMOX_VE_ENDPOINT, or give the variables of the provider block with --var-file.',
    );
  }
  if (origins.size > 1) {
    throw new InputError(
      `--from-api reads one cluster, but the provider's settings name ${[...origins].join(' and ')}. Use --guest-configs.`,
    );
  }
  for (const { url, credentials, ...rest } of found) if (url && credentials) return { url, credentials, ...rest };
  throw new InputError(
    '--from-api knows no credentials. Set PM_API_TOKEN_ID and PM_API_TOKEN_SECRET for Telmate, PROXMOX_VE_API_TOKEN for bpg, or give the variables of the provider block with --var-file.',
  );
}
