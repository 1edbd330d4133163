import { DEMO_REFERENCE } from '../../core/analysis/reference.js';
import type { Assessment, MutationDatabase } from '../../core/contract/mutations.js';
import type { Project } from '../../core/contract/projects.js';
import type { Api } from '../../core/sdk/client.js';
import { variantKey } from '../../core/variants/variant.js';
import type { DemoVariant } from '../../pipeline/demo/generate.js';
import { ensureNamed } from './laboratory.js';

const germline = (
  pathogen_class: Assessment['pathogen_class'],
  germ_conclusion: string,
): Partial<Assessment> => ({
  pathogen_class,
  germ_conclusion,
  phenotypes: ['Synthetic syndrome'],
});

/** By gene and consequence. The other variants are left for the visitor to classify. */
const ASSESSMENTS: Record<string, Partial<Assessment> | undefined> = {
  'SYNTH1 stop_gained': germline('CLASS5_PATHOGENIC', 'A synthetic stop codon that ends the protein early.'),
  'SYNTH2 frameshift_variant': germline(
    'CLASS5_PATHOGENIC',
    'A synthetic frameshift that ends the protein early.',
  ),
  'SYNTH2 missense_variant': germline('CLASS3_VUS', 'A synthetic missense change of unknown effect.'),
  'SYNTH3 missense_variant': germline('CLASS1_BENIGN', 'Common in the synthetic population.'),
  'SYNTH1 missense_variant': {
    mutation_type: 'somat',
    clinical_relevance: 1,
    somat_conclusion: 'A synthetic driver mutation.',
  },
};

export async function seedMutations(api: Api, variants: DemoVariant[]): Promise<MutationDatabase> {
  const database = await ensureNamed('Synthetic mutations', api.mutationDatabases.list, (name) =>
    api.mutationDatabases.create({ name, public: 1, reference: { reference: DEMO_REFERENCE } }),
  );
  const known = new Set((await api.mutations.list({ id: database.id })).results.map(({ cpra }) => cpra));
  for (const variant of variants) {
    const key = variantKey(variant);
    const assessment = ASSESSMENTS[`${variant.gene} ${variant.func}`];
    if (!assessment || known.has(key)) continue;
    known.add(key);
    await api.mutations.add({ ...assessment, id: database.id, variant: key, source: 'Synthetic data' });
  }
  return database;
}

export async function seedReviewAids(api: Api, project: Project): Promise<void> {
  await ensureNamed('Synthetic genes', api.geneLists.list, (name) =>
    api.geneLists.create({
      name,
      genes: ['SYNTH1', 'SYNTH2', 'SYNTH5'],
      project_id: project.id,
      public: true,
    }),
  );
  await ensureNamed(
    'Synthetic: high impact',
    () => api.presets.list(),
    (name) => api.presets.create({ name, type_vc: 'germ', filter: 'impact = HIGH', public: true }),
  );
}

/** A class that changes after a report was signed is what an alert is for. */
export async function raiseAlert(api: Api, signed: { id: number; planted: DemoVariant[] }): Promise<void> {
  for (const variant of signed.planted.filter(
    ({ significance }) => significance === 'Uncertain_significance',
  ))
    await api.classification.classify({
      id: signed.id,
      variant_id: variantKey(variant),
      pathogen_class: 'CLASS2_LIKELYBENING',
      conclusion: 'A synthetic missense change that healthy people carry.',
      reason: 'A synthetic study',
    });
}
