// The demo's tumour types, clinical evidence, hotspots and diseases, in the layouts of the real sources. Nothing in them is real.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Annotation } from '../../core/variants/variant.js';
import { Annotator } from '../../genomics/annotation/annotator.js';
import { changeOf } from '../../genomics/sources/change-shape.js';
import { Random } from '../../genomics/synthetic/random.js';
import { buildOnce } from '../build-once.js';
import { demoWorld, type Demo } from './generate.js';
import { DEMO_SEED, DEMO_VERSION, type Site } from './plan.js';

const KINDS = [
  'disease_ontology',
  'civic',
  'cancer_hotspots',
  'gene_validity',
  'gencc',
  'expert_panels',
] as const;
const FILES = {
  disease_ontology: 'synthetic-diseases.obo',
  civic: 'synthetic-civic.tsv',
  cancer_hotspots: 'synthetic-hotspots.tsv',
  gene_validity: 'synthetic-validity.tsv',
  gencc: 'synthetic-gencc.tsv',
  expert_panels: 'synthetic-panels.tsv',
};

/** Each with its wider type. The ids lie above those that the Disease Ontology has given out. */
const TYPES = [
  ['Synthetic cancer', null],
  ['Synthetic carcinoma', 'Synthetic cancer'],
  ['Synthetic adenocarcinoma', 'Synthetic carcinoma'],
  ['Synthetic squamous carcinoma', 'Synthetic carcinoma'],
  ['Synthetic sarcoma', 'Synthetic cancer'],
] as const;
const idOf = (name: string) => 9_900_001 + TYPES.findIndex(([each]) => each === name);

const tabbed = (rows: (string | number)[][]) => rows.map((cells) => `${cells.join('\t')}\n`).join('');

const ontology = () =>
  [
    'format-version: 1.2\n',
    ...TYPES.map(
      ([name, wider]) =>
        `[Term]\nid: DOID:${idOf(name)}\nname: ${name}\n${wider ? `is_a: DOID:${idOf(wider)}\n` : ''}`,
    ),
  ].join('\n');

function evidence(driver: string, residue: string): string {
  const responds = 'Sensitivity/Response';
  const resists = 'Resistance';
  const items = [
    [`SYNTH1 ${driver}`, 'cancer', 'Synthetinib', 'A', responds],
    [`SYNTH1 ${driver}`, 'carcinoma', 'Examplumab', 'B', resists],
    [`SYNTH1 ${driver.slice(0, -1)}`, 'sarcoma', 'Fictirafenib', 'A', responds],
    ['SYNTH2 Loss-of-function', 'adenocarcinoma', 'Demoparib', 'B', responds],
    ['SYNTH3 Exon 4 Insertion', 'carcinoma', 'Synthetinib', 'A', resists],
    ['SYNTH3 Amplification', 'cancer', 'Mockuzumab', 'A', responds],
    [`SYNTH5 ${residue}`, 'carcinoma', 'Synthetinib', 'B', resists],
  ] as const;
  return tabbed([
    'molecular_profile_id evidence_id molecular_profile disease doid therapies evidence_level significance evidence_type evidence_direction'.split(
      ' ',
    ),
    ...items.map(([profile, type, ...claim], at) => {
      const disease = `Synthetic ${type}`;
      return [at + 1, 9_900_001 + at, profile, disease, idOf(disease), ...claim, 'Predictive', 'Supports'];
    }),
  ]);
}

/** The ids lie above those that MONDO has given out. */
const VALIDITY = [
  ['GENE SYMBOL', 'DISEASE LABEL', 'DISEASE ID (MONDO)', 'MOI', 'CLASSIFICATION', 'GCEP'],
  ...[
    ['SYNTH1', 'Synthetic syndrome', 'MONDO:9900001', 'SD', 'Definitive'],
    ['SYNTH2', 'Synthetic storage disease', 'MONDO:9900002', 'AR', 'Definitive'],
    ['SYNTH3', 'Synthetic arrhythmia', 'MONDO:9900003', 'AD', 'Refuted'],
    ['SYNTH5', 'Synthetic developmental disorder', 'MONDO:9900005', 'AD', 'Strong'],
  ].map((row) => [...row, 'Synthetic panel']),
];
const GENCC = [
  ['gene_symbol', 'disease_title', 'disease_curie', 'moi_title', 'classification_title', 'submitter_title'],
  [
    'SYNTH2',
    'Synthetic storage disease',
    'MONDO:9900002',
    'Autosomal recessive',
    'Strong',
    'Synthetic laboratory',
  ],
  [
    'SYNTH4',
    'Synthetic neuropathy',
    'MONDO:9900004',
    'Autosomal dominant',
    'Limited',
    'Synthetic laboratory',
  ],
];

const panelVerdicts = ({ transcript, cdna }: Annotation) => [
  [
    'HGVS Expressions',
    'Disease',
    'Assertion',
    'Applied Evidence Codes (Met)',
    'Summary of interpretation',
    'Expert Panel',
    'Approval Date',
    'Retracted',
  ],
  [
    `${transcript}:${cdna}`,
    'Synthetic developmental disorder',
    'Pathogenic',
    'PVS1, PS4_Moderate, PM2_Supporting',
    'The synthetic stop ends the protein early (PVS1). Three synthetic families have it (PS4_Moderate). The synthetic population lacks it (PM2_Supporting).',
    'Synthetic expert panel',
    '2024-01-15',
    'false',
  ],
];

async function annotateSites({ fasta, genes }: Demo, sites: Site[]): Promise<Annotation[]> {
  const { variants } = demoWorld(new Random(DEMO_SEED));
  const sources = [{ kind: 'genes' as const, path: genes, version: '' }];
  const annotator = await Annotator.open({
    name: '',
    assembly: '',
    fasta: { path: fasta, sha256: '' },
    sources,
  });
  const alleles = sites.map((wanted) => variants.find(({ site }) => site === wanted)!);
  const annotated = await annotator.annotate(alleles).finally(() => annotator.close());
  return annotated.map(({ row }) => row);
}

/** Makes them in a subfolder of `folder`, unless they are there already. */
export async function generateKnowledge(
  folder: string,
  demo: Demo,
): Promise<{ kind: (typeof KINDS)[number]; path: string; version: string }[]> {
  const made = await buildOnce(
    join(folder, `synthetic-knowledge-v${DEMO_VERSION}.${KINDS.length}`),
    async (draft) => {
      const rows = await annotateSites(demo, ['SYNTH1/5', 'SYNTH5/3']);
      const [driver = '', stop = ''] = rows.map(({ protein }) => changeOf(protein));
      await writeFile(join(draft, FILES.expert_panels), tabbed(panelVerdicts(rows[1]!)));
      await writeFile(join(draft, FILES.disease_ontology), ontology());
      await writeFile(join(draft, FILES.gene_validity), tabbed(VALIDITY));
      await writeFile(join(draft, FILES.gencc), tabbed(GENCC));
      await writeFile(join(draft, FILES.civic), evidence(driver, stop.slice(0, -1)));
      await writeFile(
        join(draft, FILES.cancer_hotspots),
        tabbed([
          ['gene', 'hgvs_p', 'tumour_types'],
          ['SYNTH1', `p.${driver}`, 'Synthetic|120|96'],
        ]),
      );
    },
  );
  return KINDS.map((kind) => ({ kind, path: join(made, FILES[kind]), version: 'synthetic' }));
}
