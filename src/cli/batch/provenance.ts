import { toText } from '../../core/sdk/transport.js';
import type { Connected } from '../connect.js';

export const PROVENANCE = 'provenance.json';
const SAMPLE_INPUT = /^([RI][12]|vcf|alignment)$/;

export interface Provenance {
  inputs?: { role: string; sha256: string }[];
  annotation?: { uuid: string };
}

export async function fetchProvenance({ api, signal }: Connected, id: number): Promise<Provenance> {
  const { body } = await api.analyses.file({ id, name: PROVENANCE }, { signal, retry: true });
  return JSON.parse(await toText(body)) as Provenance;
}

/** Of the sample's own files, and not the panel's. */
export const checksumsOf = ({ inputs = [] }: Provenance): string[] =>
  inputs.filter(({ role }) => SAMPLE_INPUT.test(role)).map(({ sha256 }) => sha256);
