// What a tumour's report says of therapies.
import { sourceVersions } from '../../../core/analysis/reference.js';
import { VaryaError } from '../../../core/errors.js';
import { isPositiveBiomarker } from '../../../core/findings/biomarker.js';
import type { Message } from '../../../core/i18n/translate.js';
import { therapiesOf, type Therapy } from '../../../genomics/classification/therapies.js';
import { evidenceFor, type Tumour } from '../../../genomics/classification/tumour-evidence.js';
import { referenceOf } from '../../results/genes/annotators.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { loadDecided } from '../../review/classification/decisions.js';
import { tumourOf } from '../../review/classification/knowledge.js';
import { tumourTypeDoubt } from '../../review/classification/somatic-cautions.js';
import { assessStored } from '../../review/classification/tiers.js';
import type { Measured, ReportFacts } from './content.js';
import { findingName, schemeOf } from './finding.js';
import { followedAlleles } from './followed.js';
import { groupOf, weighFindings } from './weigh.js';
import { judgePlaces, type JudgedPlace } from './wild-type.js';

export interface FindingTherapies {
  key: string;
  name: string;
  therapies: Therapy[];
  /** A reviewer has decided its criterion of therapy. */
  isReviewed: boolean;
}

export interface Treatment {
  /** CIViC's release, as it is installed now. */
  release: string;
  /** The tumour type's name, where the sample has only its id. */
  type: string | undefined;
  /** See `tumourTypeDoubt`. */
  doubt: Message | undefined;
  findings: FindingTherapies[];
  places: JudgedPlace[];
}

async function therapiesByFinding(
  context: VariantReader,
  facts: ReportFacts,
  measured: Measured,
  tumour: Tumour,
): Promise<FindingTherapies[]> {
  const decided = await loadDecided(context.db, measured);
  const assess = assessStored(measured, tumour);
  const findings = weighFindings(facts).standing.flatMap((finding) => {
    if (!('row' in finding)) return [];
    const { row } = finding;
    const scheme = schemeOf(finding, 'somat');
    const group = groupOf(finding, 'somat');
    // One with no class yet stands in a draft, to be reviewed.
    const bearsOnCare =
      scheme === null
        ? isPositiveBiomarker(row)
        : scheme === 'amp' && (group === null || group === 'pathogenic');
    if (!bearsOnCare) return [];
    return {
      finding,
      row,
      isDriver: scheme === 'amp' && (group === 'pathogenic' || assess(row, decided.get(row.id)).isDriver),
    };
  });
  return findings.map(({ finding, row, isDriver }) => {
    const beside = findings
      .flatMap((other) => (other.row === row ? [] : tumour.knowledge.matchesOf(other.row, other.isDriver)))
      .flatMap(({ variant, isSure }) => (isSure ? variant.fullName.toUpperCase() : []));
    const verdict = decided.get(row.id)?.amp.cbp1;
    return {
      key: row.id,
      name: findingName(finding),
      therapies: verdict?.score === 0 ? [] : therapiesOf(evidenceFor(row, tumour, isDriver), new Set(beside)),
      // A lower score with no comment may date from before the tumour type was set.
      isReviewed:
        verdict !== undefined &&
        (verdict.comment !== '' || verdict.score >= (assess(row).amp.scores.cbp1 ?? 0)),
    };
  });
}

/** Null unless it is a tumour's result, and its reference has CIViC. */
export async function gatherTreatment(context: VariantReader, facts: ReportFacts): Promise<Treatment | null> {
  const { sample, measured } = facts;
  if (sample.type_vc !== 'somat' || !measured) return null;
  const reference = await referenceOf(context, sample).catch((error: unknown) => {
    // One that has been taken away has no CIViC.
    if (error instanceof VaryaError) return { sources: [] };
    throw error;
  });
  const release = sourceVersions(reference).civic;
  if (release === undefined) return null;
  const tumour = await tumourOf(context, sample);
  const reported = new Set(
    weighFindings(facts).standing.flatMap((finding) => ('row' in finding ? finding.row.id : [])),
  );
  return {
    release,
    type: /^DOID/i.test(tumour.type ?? '')
      ? tumour.knowledge.types.resolve(tumour.type ?? '')?.name
      : undefined,
    doubt: tumourTypeDoubt(tumour),
    findings: await therapiesByFinding(context, facts, measured, tumour),
    places: await judgePlaces(context, measured, tumour, { reported, held: followedAlleles(facts) }),
  };
}
