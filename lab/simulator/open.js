import { inScratch } from '../files.js';
import { terraformEnv } from '../terraform.js';
import { serve } from './server.js';
import { World } from './world.js';

/** Serves a copy of a cluster while `work` runs. Its `env` points both providers, and tfpx, at that copy. */
export async function withCluster(data, work) {
  const world = new World(structuredClone(data));
  const { server, url } = await serve(world);
  const credentials = {
    PM_API_URL: `${url}/api2/json`,
    PM_USER: 'root@pam',
    PM_PASS: 'example',
    PM_TLS_INSECURE: 'true',
    PROXMOX_VE_ENDPOINT: url,
    PROXMOX_VE_USERNAME: 'root@pam',
    PROXMOX_VE_PASSWORD: 'example',
    PROXMOX_VE_INSECURE: 'true',
    NO_PROXY: ['127.0.0.1', process.env.NO_PROXY ?? process.env.no_proxy].filter(Boolean).join(','),
  };
  try {
    return await inScratch((dir) => work({ world, env: { ...terraformEnv(dir), ...credentials } }));
  } finally {
    server.close().closeAllConnections();
  }
}
