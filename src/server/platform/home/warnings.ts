import { statfs } from 'node:fs/promises';
import type { Message } from '../../../core/i18n/translate.js';
import { isLoopback, type Config } from '../config.js';

/** By the magic numbers of statfs(2). SQLite's write-ahead log needs shared memory, which these do not give. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, 'NFS'],
  [0x517b, 'SMB'],
  [0xfe534d42, 'SMB'],
  [0xff534d42, 'CIFS'],
  [0x0bd00bd0, 'Lustre'],
  [0x47504653, 'GPFS'],
  [0x00c36400, 'CephFS'],
]);

/** Ways of running that work, and put data at risk. */
export async function configurationWarnings(
  config: Config,
  inspect: (path: string) => Promise<{ type: number }> = statfs,
): Promise<Message[]> {
  const { home, VARYA_HOST: host } = config;
  const warnings: Message[] = [];
  const system = NETWORK_FILE_SYSTEMS.get((await inspect(home)).type >>> 0);
  if (system && !config.VARYA_DATABASE_URL)
    warnings.push({ key: 'server:home.onNetwork', params: { home, system } });
  if (!isLoopback(host) && !config.VARYA_TLS_CERT && config.VARYA_TRUSTED_PROXIES.length === 0)
    warnings.push({ key: 'server:home.unencrypted', params: { host } });
  return warnings;
}
