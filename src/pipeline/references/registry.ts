import { existsSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import {
  isDemoReference,
  type Reference,
  type Source,
  customAssembly,
} from '../../core/analysis/reference.js';
import { InputError, toFailure } from '../../core/errors.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { cachedDigest } from '../../genomics/digest-cache.js';
import { BUILDS, chromosomeLength, type Build } from '../../genomics/formats/build.js';
import { HG19_MITOCHONDRION_LENGTH } from '../../genomics/formats/vcf/mitochondrion.js';
import { openGenome } from '../../genomics/genome.js';
import { prepareSource, type GivenSource } from './prepare-source.js';
import { findRegistered, GENOME_PART, readParts, registeredNames, type Part } from './store.js';

export interface ReferenceChoice {
  /** A registered name or the path of a FASTA. */
  reference?: string;
  /** Paths, each in place of the reference's own source. */
  genes?: string;
  clinvar?: string;
}

/** The genome that a result was made on. Its copy stands in for a FASTA that has since been lost or replaced. */
export interface KeptGenome {
  sha256: string;
  copy(): Promise<string>;
}

/** A copy is plain, so it comes with the checksum of the file that it was made from. */
type GenomeFiles = NonNullable<Part['genome']> & { originalSha256?: string };

export const DEFAULT_REFERENCE = 'GRCh38';

/** A FASTA is of a human build if it has some of its chromosomes, each at its full length. */
async function buildOfFasta(path: string, home: string): Promise<Build | null> {
  const genome = await openGenome(path, { home });
  genome.close();
  const isOf = (build: Build) => {
    const chromosomes = genome.contigs.filter(({ name }) => chromosomeLength(build, name) !== undefined);
    return (
      chromosomes.length > 0 &&
      chromosomes.every(({ name, length }) => length === chromosomeLength(build, name))
    );
  };
  return BUILDS.find(isOf) ?? null;
}

async function hasHg19Mitochondrion(path: string, home: string): Promise<boolean> {
  const genome = await openGenome(path, { home });
  genome.close();
  return genome.contig('MT')?.length === HG19_MITOCHONDRION_LENGTH;
}

/** Makes a usable reference of a genome and its sources. It reads a file only if that has changed since last time. */
export async function assembleReference(
  home: string,
  name: string,
  { fasta, bwaIndex, originalSha256 }: GenomeFiles,
  given: GivenSource[],
  signal?: AbortSignal,
): Promise<Reference> {
  const missing = [fasta, ...given.map(({ path }) => path)].find((path) => !existsSync(path));
  if (missing) throw new InputError('core:file.missing', { path: missing });
  const build = await cachedDigest({ home, name: 'build', paths: [fasta] }, () => buildOfFasta(fasta, home));
  const sources: Source[] = [];
  for (const source of given) sources.push(await prepareSource(source, { home, build, signal }));
  const sha256 = originalSha256 ?? (await rememberedSha256(fasta, home));
  const assembly = build ?? customAssembly({ sha256 });
  const isHg19 =
    build === 'GRCh37' &&
    (await cachedDigest({ home, name: 'hg19-mitochondrion', paths: [fasta] }, () =>
      hasHg19Mitochondrion(fasta, home),
    ));
  return {
    name,
    assembly,
    fasta: { path: fasta, sha256 },
    ...(isHg19 && { hasHg19Mitochondrion: true }),
    ...(bwaIndex && { bwaIndex }),
    sources,
  };
}

export async function defaultName(home: string): Promise<string> {
  const names = (await registeredNames(home)).filter((name) => !isDemoReference(name));
  const name = names.length === 1 ? names[0] : await findRegistered(home, DEFAULT_REFERENCE);
  if (name) return name;
  throw names.length === 0
    ? new InputError('references:none')
    : new InputError('references:choose', { names: names.join(', ') });
}

async function unlessReplaced(home: string, genome: GenomeFiles, kept?: KeptGenome): Promise<GenomeFiles> {
  if (!kept) return genome;
  const isSame = existsSync(genome.fasta) && (await rememberedSha256(genome.fasta, home)) === kept.sha256;
  return isSame ? genome : { fasta: await kept.copy(), originalSha256: kept.sha256 };
}

/** The reference that a command means: by default the only one registered, or else GRCh38. */
export async function resolveReference(
  home: string,
  { kept, ...choice }: ReferenceChoice & { kept?: KeptGenome } = {},
  signal?: AbortSignal,
): Promise<Reference> {
  const overrides = (['genes', 'clinvar'] as const).flatMap((kind) => {
    const path = choice[kind];
    return path === undefined ? [] : [{ kind, path: resolve(path) }];
  });
  const wanted = choice.reference ?? (await defaultName(home));
  const name = await findRegistered(home, wanted);
  if (name === undefined) {
    if (existsSync(wanted) || (kept && isAbsolute(wanted))) {
      const genome = await unlessReplaced(home, { fasta: resolve(wanted) }, kept);
      return assembleReference(home, basename(wanted), genome, overrides, signal);
    }
    if (/[/\\]|\.(fa|fasta|fna|b?gz)$/i.test(wanted))
      throw new InputError('core:file.missing', { path: wanted });
    throw new InputError('references:unknown', { name: wanted });
  }
  const parts = await readParts(home, name);
  const own = [...parts.values()]
    .flatMap(({ sources }) => sources)
    .filter(({ kind }) => !overrides.some((override) => override.kind === kind));
  const genome = await unlessReplaced(home, parts.get(GENOME_PART)!.genome!, kept);
  return assembleReference(home, name, genome, [...own, ...overrides], signal);
}

/** The genome of a registered name or a path, without its sources. */
export async function resolveGenome(home: string, wanted: string): Promise<Reference> {
  const name = await findRegistered(home, wanted);
  const genome = name && (await readParts(home, name)).get(GENOME_PART)?.genome;
  return assembleReference(home, name ?? basename(wanted), genome || { fasta: resolve(wanted) }, []);
}

/** The registered references that can be used. One whose files have gone is left out; `varya reference list` says why. */
export async function listReferences(home: string): Promise<Reference[]> {
  const references: Reference[] = [];
  for (const reference of await registeredNames(home)) {
    try {
      references.push(await resolveReference(home, { reference }));
    } catch (error) {
      if (toFailure(error).kind !== 'input') throw error;
    }
  }
  return references;
}
