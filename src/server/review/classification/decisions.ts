import type { MutationType } from '../../../core/analysis/kinds.js';
import type { classification } from '../../../core/contract/classification.js';
import type { Was } from '../../../core/contract/edits.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import {
  CNV_CODES,
  CNV_RANGES,
  directionOf,
  isCnvCode,
  printPoints,
  type CnvCode,
} from '../../../core/variants/cnv-criteria.js';
import { ACMG_CODES, CBP_RANGES, type AcmgCode, type CbpCode } from '../../../core/variants/criteria.js';
import {
  isOncogenicityCode,
  ONCOGENICITY_STRENGTHS,
  type OncogenicityCode,
} from '../../../core/variants/oncogenicity.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { criterionName, type Verdict } from '../../../genomics/classification/acmg.js';
import { hasOncogenicity } from '../../../genomics/classification/oncogenicity.js';
import { usualStrength } from '../../../genomics/classification/suggestion.js';
import { authorOf } from '../../laboratory/accounts/authorship.js';
import { editOpen } from '../../laboratory/samples/open-sample.js';
import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { Grounds } from './tables.js';

interface Signed extends Grounds {
  comment: string;
  user: string;
  updated: string;
}

export interface Decided {
  acmg: Partial<Record<AcmgCode, Verdict & Signed>>;
  amp: Partial<Record<CbpCode, { score: number } & Signed>>;
  /** Only where there are any. */
  cnv?: Partial<Record<CnvCode, { score: number } & Signed>>;
  oncogenicity?: Partial<Record<OncogenicityCode, Verdict & Signed>>;
}

type Given = ParsedInputOf<typeof classification.decide>['criteria'][number] & { grounds?: Grounds };

const isCbp = (code: string): code is CbpCode => code in CBP_RANGES;

function partOf(decided: Decided, code: string): object {
  if (isCnvCode(code)) return (decided.cnv ??= {});
  if (isOncogenicityCode(code)) return (decided.oncogenicity ??= {});
  return isCbp(code) ? decided.amp : decided.acmg;
}

/** By variant key. */
export async function loadDecided(
  db: Database,
  { sample, analysis }: AnalysedSample,
): Promise<Map<string, Decided>> {
  const rows = await db
    .selectFrom('criterion_decisions')
    .selectAll()
    .where((eb) => eb.and({ sample_id: sample.id, assembly: analysis.assembly }))
    .orderBy('key_hash')
    .execute();
  const byKey = new Map<string, Decided>();
  for (const { variant_key, code, verdict, comment, author: user, updated } of rows) {
    const decided = byKey.get(variant_key) ?? { acmg: {}, amp: {} };
    Object.assign(partOf(decided, code), {
      [code]: { ...fromJson(verdict), comment, user, updated },
    });
    byKey.set(variant_key, decided);
  }
  return byKey;
}

export function scoresOf(decided: Decided | undefined): Partial<Record<CbpCode, number>> {
  return Object.fromEntries(Object.entries(decided?.amp ?? {}).map(([code, { score }]) => [code, score]));
}

/** The ACMG criteria that a person has accepted, as `PVS1, PM2_Supporting` or `2A (+1.00)`. */
export function acceptedCriteria(decided: Decided | undefined): string {
  const names = ACMG_CODES.flatMap((code) => {
    const verdict = decided?.acmg[code];
    return verdict?.state === 'met' ? criterionName(code, verdict.strength) : [];
  });
  const points = CNV_CODES.flatMap((code) => {
    const score = decided?.cnv?.[code]?.score;
    return score ? `${code} (${printPoints(score)})` : [];
  });
  return [...points, ...names].join(', ');
}

/** The names of the rules by which those were accepted. */
export function ruleSetsOf(decided: Decided | undefined): string {
  const names = Object.values(decided?.acmg ?? {}).flatMap(
    ({ state, rule_set }) => (state === 'met' && rule_set) || [],
  );
  return [...new Set(names)].join('; ');
}

/** The verdicts that decide which therapies a tumour's report lists, as `cbp1 2, OS2 strong`. */
export function therapyVerdicts(decided: Decided | undefined): string {
  const oncogenic = Object.entries(decided?.oncogenicity ?? {}).map(
    ([code, { state, strength }]) => `${code} ${state === 'met' ? strength : state}`,
  );
  const therapy = decided?.amp.cbp1;
  return [...(therapy ? [`cbp1 ${therapy.score}`] : []), ...oncogenic.sort()].join(', ');
}

/** Undefined takes an earlier verdict back. */
function verdictOf(
  { code, state, strength, score }: Given,
  row: VariantRow,
  type: MutationType,
): Verdict | { score: number } | undefined {
  const scheme = kindOfRow(row).scheme(type, row);
  const wrongKind = () => fieldError('criteria', 'acmg:wrongKind', { code });
  if (isOncogenicityCode(code)) {
    if (
      scheme !== 'amp' ||
      !hasOncogenicity(row) ||
      score !== undefined ||
      (!state && strength !== undefined)
    )
      throw wrongKind();
    return state && { state, strength: strength ?? ONCOGENICITY_STRENGTHS[code] };
  }
  if (!isCbp(code) && !isCnvCode(code)) {
    // A loss or a gain inside a gene may be judged as a sequence variant too, as PM3 needs.
    const isOfScheme = scheme === 'acmg' || scheme === 'cnv';
    if (!isOfScheme || score !== undefined || (!state && strength !== undefined)) throw wrongKind();
    return state && { state, strength: strength ?? usualStrength(code) };
  }
  const direction = scheme === 'cnv' ? directionOf(row.alt ?? '') : undefined;
  const range = isCbp(code) ? scheme === 'amp' && CBP_RANGES[code] : direction && CNV_RANGES[direction][code];
  if (!range || state !== undefined) throw wrongKind();
  if (score === undefined) return undefined;
  const [min, max] = range;
  if (score < min || score > max || (isCbp(code) && !Number.isInteger(score)))
    throw fieldError('criteria', 'acmg:outOfRange', { code, min, max });
  return { score };
}

const COMPARED = ['state', 'strength', 'score', 'comment'];

/** By code. Who decided, when and on what grounds, is no difference between two verdicts. */
function withoutAuthors(byCode: object): Record<string, unknown> {
  const entries = Object.entries(byCode).map(([code, decided]: [string, unknown]) => {
    if (typeof decided !== 'object' || decided === null) return [code, null] as const;
    const compared = Object.entries(decided).filter(([field]) => COMPARED.includes(field));
    return [code, Object.fromEntries(compared)] as const;
  });
  return Object.fromEntries(entries);
}

/** A new comment leaves the verdict's grounds as they were, and a new verdict leaves an old comment out of the report. */
function groundsToKeep(
  earlier: (Signed & Partial<Verdict>) | undefined,
  later: Partial<Verdict> & { comment: string },
  grounds: Grounds = {},
): Grounds {
  const isSame = earlier && earlier.state === later.state && earlier.strength === later.strength;
  const { rule_set, evidence } = isSame ? earlier : grounds;
  return { rule_set, evidence, is_printed: earlier?.comment === later.comment ? earlier.is_printed : true };
}

export async function saveDecided(
  context: Context,
  result: AnalysedSample,
  row: VariantRow,
  criteria: Given[],
  was: Was = {},
): Promise<void> {
  const { sample, analysis } = result;
  const variant_key = row.id;
  const identity = { sample_id: sample.id, assembly: analysis.assembly, key_hash: digestOf(variant_key) };
  const signed = { author: await authorOf(context), updated: now(context) };
  await editOpen(context, sample.id, async ({ db }) => {
    const verdicts = criteria.map((given) => ({
      ...given,
      verdict: verdictOf(given, row, sample.type_vc),
    }));
    const edits = verdicts.map(
      ({ code, verdict, comment }) => [code, verdict ? { ...verdict, comment } : null] as const,
    );
    const current = (await loadDecided(db, result)).get(variant_key);
    const earlier: Partial<Record<string, Signed & Partial<Verdict>>> = {
      ...current?.acmg,
      ...current?.amp,
      ...current?.cnv,
      ...current?.oncogenicity,
    };
    requireNoConflict(withoutAuthors(earlier), Object.fromEntries(edits), withoutAuthors(was));
    for (const { code, comment, verdict, grounds } of verdicts) {
      const kept = verdict && {
        ...verdict,
        ...groundsToKeep(earlier[code], { ...verdict, comment }, grounds),
      };
      await db
        .deleteFrom('criterion_decisions')
        .where((eb) => eb.and({ ...identity, code }))
        .execute();
      if (kept)
        await db
          .insertInto('criterion_decisions')
          .values({ ...identity, ...signed, variant_key, code, comment, verdict: toJson(kept) })
          .execute();
    }
  });
}
