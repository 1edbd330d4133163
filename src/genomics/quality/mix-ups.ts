import type { Sex } from '../../core/analysis/kinds.js';
import {
  FINDING_KINDS,
  type FindingKind,
  type Relation,
  type SamplePair,
} from '../../core/analysis/relations.js';

/** What is said of a sample, and what its reads say. */
export interface Identity {
  /** Samples that share it are said to be one person's. */
  patient: string | null;
  run: string | null;
  declaredSex: Sex;
  inferredSex: Sex;
}

export interface Compared<Sample> {
  sample: Sample;
  other: Sample;
  pair: SamplePair;
}

export interface Finding<Sample> {
  kind: FindingKind;
  sample: Sample;
  other: Sample | null;
  pair: SamplePair | null;
}

const KIN: Relation[] = ['parent_child', 'siblings', 'second_degree'];

const areAlike = ({ relation }: SamplePair) => relation === 'same' || relation === 'possibly_same';
const isOnePatient = ({ sample, other }: Compared<Identity>) =>
  sample.patient !== null && sample.patient === other.patient;

function byGenotypes<Sample extends Identity>(compared: Compared<Sample>[]): Finding<Sample>[] {
  const isMismatch = (each: Compared<Sample>) =>
    isOnePatient(each) && !areAlike(each.pair) && each.pair.relation !== 'unknown';
  const mismatched = new Set(compared.filter(isMismatch).flatMap(({ sample, other }) => [sample, other]));
  return compared.flatMap((each): Finding<Sample>[] => {
    const { sample, other, pair } = each;
    if (isOnePatient(each)) return isMismatch(each) ? [{ kind: 'mismatch', ...each }] : [];
    if (!areAlike(pair)) return KIN.includes(pair.relation) ? [{ kind: 'related', ...each }] : [];
    // It is unlike its own patient's sample and like someone else's.
    if (mismatched.has(sample)) return [{ kind: 'swapped', ...each }];
    return [
      mismatched.has(other)
        ? { kind: 'swapped', sample: other, other: sample, pair }
        : { kind: 'duplicate', ...each },
    ];
  });
}

/** The only two samples of a run whose sexes are wrong, and wrong crosswise, have probably changed places. */
function bySex<Sample extends Identity>(samples: Sample[]): Finding<Sample>[] {
  const wrong = samples.filter(
    ({ declaredSex, inferredSex }) =>
      ![declaredSex, inferredSex].includes('unknown') && declaredSex !== inferredSex,
  );
  return wrong.flatMap((sample): Finding<Sample>[] => {
    const [first, second, ...more] = wrong.filter(({ run }) => run === sample.run);
    if (!second || more.length > 0 || first!.declaredSex === second.declaredSex)
      return [{ kind: 'sex', sample, other: null, pair: null }];
    return sample === first ? [{ kind: 'swapped', sample, other: second, pair: null }] : [];
  });
}

/** Where the samples are not what they are said to be, gravest first; and which are related. */
export function findMixUps<Sample extends Identity>(
  samples: Sample[],
  compared: Compared<Sample>[],
): Finding<Sample>[] {
  const rank = ({ kind }: Finding<Sample>) => FINDING_KINDS.indexOf(kind);
  return [...byGenotypes(compared), ...bySex(samples)].sort((a, b) => rank(a) - rank(b));
}
