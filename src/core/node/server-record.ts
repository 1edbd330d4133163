import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** What a running server leaves in its home. Being able to read it is what makes a client the home's owner. */
export interface ServerRecord {
  url: string;
  pid: number;
  token: string;
  isOnDemand: boolean;
}

export const serverRecordPath = (home: string): string => join(home, 'server.json');

export async function readServerRecord(home: string): Promise<ServerRecord | null> {
  try {
    return JSON.parse(await readFile(serverRecordPath(home), 'utf8')) as ServerRecord;
  } catch {
    return null;
  }
}
