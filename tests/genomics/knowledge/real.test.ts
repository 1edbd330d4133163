import { expect, it } from 'vitest';
import { assessSomatic } from '../../../src/genomics/classification/oncogenicity.js';
import { therapiesOf } from '../../../src/genomics/classification/therapies.js';
import { evidenceFor, Knowledge } from '../../../src/genomics/classification/tumour-evidence.js';
import { readDiseaseOntology } from '../../../src/genomics/classification/tumour-types.js';
import { loadGenes } from '../../../src/genomics/genes/gene-model.js';
import { readCivic } from '../../../src/genomics/sources/tables/civic.js';
import { assembleReference } from '../../../src/pipeline/references/registry.js';
import { annotateKeys } from '../../support/annotation.js';
import { hasSharedData, scratch, scratchFile, sharedData } from '../../support/files.js';
import { DISEASE_OBO } from '../../support/knowledge.js';

it.skipIf(!hasSharedData)(
  'judges known variants of BRCA1, BRCA2 and TP53 by the real CIViC and hotspots',
  async () => {
    const civic = sharedData('tumour', 'knowledge', 'civic.evidence.2020-03.tsv.gz');
    const reference = await assembleReference(
      scratch(),
      'mini',
      { fasta: sharedData('annotation', 'GRCh38.mini.fa.gz') },
      [
        { kind: 'genes', path: sharedData('annotation', 'genes.mane.gff3') },
        { kind: 'civic', path: civic },
        { kind: 'cancer_hotspots', path: sharedData('tumour', 'knowledge', 'hotspots.tsv.gz') },
      ],
    );
    const terms = await readDiseaseOntology([
      { path: scratchFile('doid.obo', DISEASE_OBO), name: 'doid.obo' },
    ]);
    const genes = await loadGenes(reference, {});
    const tumour = {
      type: 'melanoma',
      transcriptOf: (id) => genes.transcriptsNamed(id)[0],
      knowledge: new Knowledge(await readCivic([{ path: civic, name: civic }]), terms),
    };
    const keys = ['chr17-43124027-ACT-A', 'chr13-32332592-A-C', 'chr13-32398489-A-T', 'chr17-7675088-C-T'];
    const rows = (await annotateKeys(reference, ...keys)).map((row) => ({ ...row, alt: 'A' }));

    expect(rows.map((row) => [row.protein, assessSomatic(row, tumour).amp.tier])).toEqual([
      ['p.Glu23ValfsTer17', 1],
      ['p.Asn372His', 3],
      ['p.Lys3326Ter', 3],
      ['p.Arg175His', 2],
    ]);
    expect(therapiesOf(evidenceFor(rows[0], tumour))[0]).toMatchObject({
      therapy: 'Olaparib',
      level: 'A',
      relation: 'wider',
    });
    expect(rows[3]).toMatchObject({ cancer_hotspot: 'R175', cancer_hotspot_same: 386 });
  },
);
