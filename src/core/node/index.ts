// The SDK's parts that need Node: `import { ... } from 'varya/node'`.
import { VaryaClient, type ClientOptions } from '../sdk/client.js';
import { nodeTransport } from './transport.js';

export { fileBytes, fileSource, saveDownload } from './files.js';
export { resolveHome } from './folders.js';
export { connectLocal, type LocalConnection } from './local-server.js';
export { savedSessionStore } from './settings.js';
export { nodeTransport };

/** A client that streams files and honours proxy settings. */
export function createClient(options: ClientOptions): VaryaClient {
  return new VaryaClient({ transport: nodeTransport, ...options });
}
