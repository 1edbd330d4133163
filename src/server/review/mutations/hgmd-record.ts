import type { Source } from '../../../core/analysis/reference.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { hgmd, HgmdRecord } from '../../../core/contract/mutations.js';
import { readLines } from '../../../genomics/decoding/lines.js';
import { decodeValue, infoValue } from '../../../genomics/formats/vcf/record.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { askedReference } from '../../laboratory/projects/reference.js';
import { HttpError, notFound } from '../../platform/errors.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';

/** The file is indexed by position only, so it is read through. */
async function findRecord(
  { path }: Source,
  acc: string,
  signal: AbortSignal,
): Promise<HgmdRecord | undefined> {
  for await (const { lines } of readLines({ path, name: 'HGMD' })) {
    signal.throwIfAborted();
    for (const line of lines) {
      if (!line.includes(acc) || line.startsWith('#')) continue;
      const [chrom = '', pos, id, ref = '', alt = '', , , info = ''] = line.split('\t');
      if ((infoValue({ info }, 'ACC') ?? id) !== acc) continue;
      const fields = [...info.matchAll(/([^;=]+)=(?:"([^"]*)"|([^;]*))/g)].map(
        ([, key = '', quoted, plain = '']) => [key, decodeValue(quoted ?? plain)] as const,
      );
      return { acc, chrom, pos: Number(pos), ref, alt, fields: Object.fromEntries(fields) };
    }
  }
  return undefined;
}

export async function readHgmdRecord(
  context: Scope & Pick<Services, 'config'>,
  { acc, ...asked }: ParsedInputOf<typeof hgmd.get>,
  closed: AbortSignal,
): Promise<ReplyOf<typeof hgmd.get>> {
  const reference = await askedReference(context, asked);
  const sources = reference.sources.filter(({ kind }) => kind === 'hgmd');
  if (sources.length === 0) throw new HttpError(409, 'mutations:hgmdNotLoaded');
  for (const source of sources) {
    const record = await findRecord(source, acc.toUpperCase(), closed);
    if (record) return record;
  }
  throw notFound('mutations:notFound.hgmd', acc);
}
