import type { families, Relative } from '../../core/contract/families.js';
import { translate, type Message } from '../../core/i18n/translate.js';
import { readPed } from '../../genomics/formats/ped.js';
import { toBit } from '../database/values.js';
import { attachmentFile, requireAttachment } from '../files/attachments.js';
import type { Handlers } from '../http/handler.js';
import { requireProject } from '../projects/access.js';
import { resultOf } from '../reports/content.js';
import { requireSample, visibleSamples } from '../samples/access.js';
import { hasReads } from './genotypes.js';
import { comparePair, mendelWarnings, pairWarnings } from './kinship.js';
import { affectedOf, checkPedigree, loadKin } from './pedigree.js';

/** Rolls a dry run back, after it has been checked as a real one is. */
class DryRun extends Error {}

export const familyRoutes: Handlers<typeof families> = {
  async get(context, { id }) {
    const sample = await requireSample(context, id);
    const own = await resultOf(context, sample);
    const [relatives, warnings] = [[] as Relative[], [] as Message[]];
    for (const kin of await loadKin(context, sample)) {
      const {
        role,
        result,
        sample: { id, name, gender },
      } = kin;
      const pair = own && result ? await comparePair(context, own, result) : null;
      const has_reads = result !== undefined && hasReads(result);
      relatives.push({
        id,
        name,
        role,
        gender,
        affected: affectedOf(kin.sample),
        is_analysed: result !== undefined,
        has_reads,
        pair,
      });
      warnings.push(...pairWarnings(kin, pair));
    }
    if (own && relatives.some(({ role }) => role !== 'child'))
      warnings.push(...(await mendelWarnings(context, own)));
    return { relatives, warnings: warnings.map((warning) => translate(context.language, warning)) };
  },

  async importPed(context, { id, file, dry_run }) {
    await requireProject(context, id);
    const source = await attachmentFile(context, await requireAttachment(context, 'file', file, 'table'));
    const people = await readPed(source);
    const samples = await visibleSamples(context)
      .select(['id', 'name', 'gender'])
      .where('project_id', '=', id)
      .execute();
    const byName = new Map<string | null, (typeof samples)[number]>(
      samples.map((sample) => [sample.name, sample]),
    );
    const found = people.flatMap((person) => {
      const sample = byName.get(person.name);
      return sample ? { ...person, sample } : [];
    });

    const absent = new Set(people.flatMap(({ name, father, mother }) => [name, father, mother]));
    const warnings: Message[] = [...absent].flatMap((name) =>
      name === null || byName.has(name) ? [] : { key: 'review:ped.noSample', params: { name } },
    );
    await context.db
      .transaction()
      .execute(async (db) => {
        for (const { sample, name, father, mother, sex, affected } of found) {
          const gender = sex === 'unknown' ? sample.gender : sex;
          if (sample.gender !== 'unknown' && gender !== sample.gender)
            warnings.push({ key: 'review:ped.sexChanged', params: { name } });
          const parents = {
            father_id: byName.get(father)?.id ?? null,
            mother_id: byName.get(mother)?.id ?? null,
          };
          await db
            .updateTable('samples')
            .set({ ...parents, gender, ...(affected !== null && { affected: toBit(affected) }) })
            .where('id', '=', sample.id)
            .execute();
        }
        await checkPedigree(
          { db },
          id,
          found.map(({ sample }) => sample.id),
        );
        if (dry_run) throw new DryRun();
      })
      .catch((error: unknown) => {
        if (!(error instanceof DryRun)) throw error;
      });
    return {
      rows: people.map(({ sex, ...person }) => ({
        ...person,
        gender: sex,
        sample_id: byName.get(person.name)?.id ?? null,
      })),
      updated: dry_run ? 0 : found.length,
      warnings: warnings.map((warning) => translate(context.language, warning)),
    };
  },
};
