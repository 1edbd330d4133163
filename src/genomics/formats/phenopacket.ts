// The referral in a GA4GH Phenopacket v2, or in each of a family's or a cohort's, as rows of a table of samples.
import { text as readAll } from 'node:stream/consumers';
import { z } from 'zod';
import { LIMITS } from '../../core/contract/limits.js';
import { errorText, InputError } from '../../core/errors.js';
import { readBytes, type FileSource } from '../decoding/bytes.js';
import { decodeText } from '../decoding/text.js';
import { checkedRow, type SampleTableRow } from './sample-table.js';

const term = z.object({ id: z.string().min(1), label: z.string().optional() });
const some = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
const day = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d/)
  .transform((text) => text.slice(0, 10));
const time = z.object({
  timestamp: day.optional(),
  ontologyClass: term.optional(),
  age: z.object({ iso8601duration: z.string() }).optional(),
});

const descriptor = z.object({
  id: z.string().optional(),
  label: z.string().optional(),
  geneContext: z.object({ symbol: z.string() }).optional(),
  expressions: some(z.object({ value: z.string() })),
  allelicState: term.optional(),
});

const interpretation = z.object({
  diagnosis: z
    .object({
      genomicInterpretations: some(
        z.object({
          interpretationStatus: z.string().optional(),
          variantInterpretation: z.object({ variationDescriptor: descriptor }).optional(),
        }),
      ),
    })
    .optional(),
});

const packetSchema = z.object({
  id: z.string().min(1),
  subject: z
    .object({
      sex: z.enum(['MALE', 'FEMALE', 'OTHER_SEX', 'UNKNOWN_SEX']).optional(),
      dateOfBirth: day.optional(),
    })
    .optional(),
  phenotypicFeatures: some(z.object({ type: term, excluded: z.boolean().optional() })),
  biosamples: some(
    z.object({
      id: z.string().min(1),
      description: z.string().optional(),
      sampledTissue: term.optional(),
      timeOfCollection: time.optional(),
    }),
  ),
  diseases: some(z.object({ term, excluded: z.boolean().optional(), onset: time.optional() })),
  interpretations: some(interpretation),
  metaData: z.object({ phenopacketSchemaVersion: z.string().regex(/^v?2/).optional() }).optional(),
});
type Packet = z.output<typeof packetSchema>;

const groupSchema = z.object({
  proband: packetSchema.optional(),
  relatives: some(packetSchema),
  members: some(packetSchema),
});

const nameOf = ({ id, label }: z.output<typeof term>) => (label ? `${label} (${id})` : id);

/** They were found elsewhere, so they are told to the reviewer and are no findings of this sample. */
function variantsOf({ interpretations }: Packet): string[] {
  const all = interpretations.flatMap(({ diagnosis }) => diagnosis?.genomicInterpretations ?? []);
  const names = all.flatMap(({ interpretationStatus, variantInterpretation }) => {
    if (!variantInterpretation || interpretationStatus === 'REJECTED') return [];
    const { id, label, geneContext, expressions, allelicState } = variantInterpretation.variationDescriptor;
    return [geneContext?.symbol, expressions[0]?.value ?? label ?? id, allelicState?.label]
      .filter(Boolean)
      .join(' ');
  });
  return [...new Set(names)];
}

function valuesOf(packet: Packet): SampleTableRow['values'] {
  const { subject, phenotypicFeatures, biosamples } = packet;
  const features = (excluded: boolean) => {
    const names = phenotypicFeatures
      .filter((each) => (each.excluded ?? false) === excluded)
      .map(({ type }) => nameOf(type));
    return names.length > 0 ? [...new Set(names)] : undefined;
  };
  const diseases = packet.diseases.filter(({ excluded }) => !excluded);
  const onset = diseases[0]?.onset;
  const specimen = biosamples.length === 1 ? biosamples[0] : undefined;
  const values = {
    gender: subject?.sex === 'MALE' ? 'male' : subject?.sex === 'FEMALE' ? 'female' : undefined,
    date_of_birth: subject?.dateOfBirth,
    phenotypes: features(false),
    absent_phenotypes: features(true),
    diagnosis: diseases.map((each) => nameOf(each.term)).join('; '),
    age_of_manifestation: onset?.ontologyClass?.label ?? onset?.age?.iso8601duration,
    material: specimen?.sampledTissue?.label ?? specimen?.description,
    collection_date: specimen?.timeOfCollection?.timestamp,
    extra_info: variantsOf(packet).join('; '),
  };
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}

/** Protocol Buffers' JSON allows either spelling of a key, and null for what is not set. */
function inCamelCase(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  const camel = (key: string) => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  return value
    ? Object.fromEntries(Object.entries(value).map(([key, each]) => [camel(key), each]))
    : undefined;
}

function packetsIn(text: string, file: string): Packet[] {
  let content: unknown;
  try {
    content = JSON.parse(text, inCamelCase);
  } catch (cause) {
    throw new InputError(
      'exchange:packet.notJson',
      { file, reason: errorText(cause).slice(0, 200) },
      { cause },
    );
  }
  const has = (key: string) => typeof content === 'object' && content !== null && key in content;
  const schema =
    has('proband') || has('members')
      ? groupSchema.transform(({ proband, relatives, members }) => [
          ...(proband ? [proband] : []),
          ...relatives,
          ...members,
        ])
      : packetSchema.transform((packet) => [packet]);
  const { data, error } = schema.safeParse(content);
  if (!data)
    throw new InputError('exchange:packet.wrong', { file, path: error.issues[0]?.path.join('.') || '/' });
  if (!['subject', 'phenotypicFeatures', 'metaData'].some(has))
    throw new InputError('exchange:packet.wrong', { file, path: 'metaData' });
  return data;
}

/** A sample is named after the packet's one biosample, else after the packet. `line` counts the packets. */
export async function readPhenopackets(source: FileSource): Promise<SampleTableRow[]> {
  const text = await readAll(decodeText(readBytes(source, { maxBytes: LIMITS.importBytes }), source.name));
  return packetsIn(text, source.name).map((packet, at) => {
    const [specimen, other] = packet.biosamples;
    return checkedRow(at + 1, specimen && !other ? specimen.id : packet.id, valuesOf(packet));
  });
}
