import { toFailure, type Failure } from '../../core/errors.js';
import { resolveReference } from './registry.js';
import { readParts, registeredNames } from './store.js';

export interface PartDescription {
  part: string;
  /** Empty while the reference cannot be used. */
  version: string;
  files: string[];
  /** The BED of the places for which it is installed, if not for all. */
  regions: string | null;
  isDownloaded: boolean;
}

export interface ReferenceDescription {
  name: string;
  assembly: string | null;
  bwaIndex: string | null;
  parts: PartDescription[];
  /** Why it cannot be used now, such as a file that has been moved. */
  problem: Failure | null;
}

async function describeReference(home: string, name: string): Promise<ReferenceDescription> {
  let problem: Failure | null = null;
  const reference = await resolveReference(home, { reference: name }).catch(
    (error: unknown) => void (problem = toFailure(error)),
  );
  // Sources are resolved in the order of their parts.
  const resolved = [...(reference?.sources ?? [])];
  const parts = [...(await readParts(home, name))].map(([part, { genome, sources, download }]) => {
    const versions = new Set(resolved.splice(0, sources.length).map(({ version }) => version));
    return {
      part,
      version: genome ? (reference?.fasta.sha256.slice(0, 12) ?? '') : [...versions].join(', '),
      files: genome ? [genome.fasta] : sources.map(({ path }) => path),
      regions: sources[0]?.regions ?? null,
      isDownloaded: download !== undefined,
    };
  });
  parts.sort((a, b) => Number(b.part === 'genome') - Number(a.part === 'genome'));
  return {
    name,
    assembly: reference?.assembly ?? null,
    bwaIndex: reference?.bwaIndex ?? null,
    parts,
    problem,
  };
}

/** Every registered reference with its parts, the broken ones too. */
export async function describeReferences(home: string): Promise<ReferenceDescription[]> {
  const descriptions: ReferenceDescription[] = [];
  for (const name of await registeredNames(home)) descriptions.push(await describeReference(home, name));
  return descriptions;
}
