// What samples that are being purged have left outside their own rows, found while those rows still tell.
import type { SampleRow } from '../../laboratory/access/samples.js';
import type { FileRow } from '../../laboratory/files/queries.js';
import { loadPhenotypes } from '../../laboratory/samples/phenotypes.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { Mentions, wordsOf } from './mentions.js';

/** The fields by which a patient can be known in another text. A town or a material is everyone's. */
const TELLING_FIELD =
  /^(name|full_name|patient_id|internal_id|lpu_sample|diagnosis|extra_info|(absent_)?phenotypes)$/;

export interface Traces {
  samples: SampleRow[];
  /** The sequencing files that no other sample uses, not even one in the trash. */
  files: FileRow[];
  /** Of what the samples hold now and, by the trail, have ever held. */
  mentions: Mentions;
  /** The users who have worked with the samples or their projects. */
  people: number[];
}

function addMentions(mentions: Mentions, value: unknown, field = ''): void {
  if (Array.isArray(value)) for (const item of value) addMentions(mentions, item, field);
  else if (typeof value === 'object' && value !== null)
    for (const [key, inner] of Object.entries(value)) addMentions(mentions, inner, key);
  else if (typeof value === 'string' && TELLING_FIELD.test(field)) {
    mentions.add(value);
    if (field === 'full_name') for (const word of wordsOf(value)) mentions.add(word);
  }
}

function filesOfTheirOwn(db: Database, sampleIds: number[]): Promise<FileRow[]> {
  const used = db
    .selectFrom('samples')
    .leftJoin('sample_files', 'sample_files.sample_id', 'samples.id')
    .select((eb) =>
      eb.fn.coalesce('sample_files.file_id', 'samples.import_file_id', eb.lit(0)).as('file_id'),
    );
  return db
    .selectFrom('files')
    .selectAll()
    .where('id', 'in', used.where('samples.id', 'in', sampleIds))
    .where('id', 'not in', used.where('samples.id', 'not in', sampleIds).where('samples.purged', 'is', null))
    .execute();
}

export async function findTraces(db: Database, sampleIds: number[]): Promise<Traces> {
  const samples = await db.selectFrom('samples').selectAll().where('id', 'in', sampleIds).execute();
  const files = await filesOfTheirOwn(db, sampleIds);
  const inputs = await db
    .selectFrom('audit_inputs')
    .innerJoin('audit_events', 'audit_events.id', 'event_id')
    .select('input')
    .distinct()
    .where('sample_id', 'in', sampleIds)
    .where('action', '=', 'changed')
    .execute();

  const mentions = new Mentions();
  for (const { name, patient_id, patient } of samples)
    addMentions(mentions, { ...fromJson(patient), name, patient_id });
  for (const { input } of inputs) addMentions(mentions, fromJson(input));
  for (const name of [...(await loadPhenotypes(db, sampleIds)).values()].flat()) mentions.add(name);
  for (const { name } of files) mentions.add(name);

  const users = await db
    .selectFrom('audit_events')
    .select('user_id')
    .distinct()
    .where(
      'project_id',
      'in',
      idsOf(samples, (sample) => sample.project_id),
    )
    .execute();
  const people = [...idsOf(users, (user) => user.user_id), ...idsOf(files, (file) => file.owner_id)];
  return { samples, files, mentions, people };
}
