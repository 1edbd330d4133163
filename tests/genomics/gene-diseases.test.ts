import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { SourceKind } from '../../src/core/analysis/reference.js';
import { leadingDiseases } from '../../src/core/contract/gene-diseases.js';
import { openGeneSources } from '../../src/genomics/sources/gene-sources.js';
import { scratch } from '../support/files.js';

const VALIDITY = 'GENE SYMBOL,GENE ID (HGNC),DISEASE LABEL,DISEASE ID (MONDO),MOI,CLASSIFICATION\n';
const GENCC =
  'gene_symbol,disease_curie,disease_original_curie,moi_title,classification_title,submitter_title,submitted_as_date\n';
const HPO = 'ncbi_gene_id\tgene_symbol\thpo_id\tdisease_id\n';

async function diseasesFrom(files: Partial<Record<SourceKind, string>>) {
  const folder = scratch();
  const sources = Object.entries(files).map(([kind, text]) => {
    writeFileSync(join(folder, kind), text);
    return { kind: kind as SourceKind, path: join(folder, kind) };
  });
  const gene = { symbol: 'ALPHA', hgncId: 'HGNC:1', ncbiId: null, ensemblId: null, previousSymbols: [] };
  return (await openGeneSources(sources)).diseasesOf(gene)!;
}
const brief = async (files: Partial<Record<SourceKind, string>>) =>
  (await diseasesFrom(files)).map(
    ({ id, inheritance, strength }) => `${id} ${inheritance.join('+')} ${strength}`,
  );

describe("a gene's diseases", () => {
  it('lets no catalogue revive a link that ClinGen refuted, by id or by a numbered name', async () => {
    const diseases = await diseasesFrom({
      gene_validity: `${VALIDITY}OLDNAME,HGNC:1,Brugada syndrome,MONDO:1,AD,Refuted`,
      gencc: `${GENCC}ALPHA,MONDO:1,Orphanet:7,Autosomal dominant,Supportive,Orphanet,2024-01-01`,
      hpo: `${HPO}1\tALPHA\tHP:0000006\tOMIM:4\n1\tALPHA\tHP:0000118\tORPHA:7`,
      disease_names: 'database_id\tdisease_name\nOMIM:4\tBrugada syndrome 4',
    });
    expect(diseases).toMatchObject([{ id: 'MONDO:1', name: 'Brugada syndrome', strength: 'refuted' }]);
    expect(diseases[0]!.ids.toSorted()).toEqual(['MONDO:1', 'OMIM:4', 'ORPHA:7']);
    expect(leadingDiseases(diseases)).toEqual([]);
  });

  it('judges each mode of inheritance apart', async () => {
    const rows = ['x,MONDO:1,AD,Disputed', 'x,MONDO:1,AR,Definitive', 'y,MONDO:2,SD,Moderate'];
    expect(await brief({ gene_validity: VALIDITY + rows.map((row) => `ALPHA,,${row}\n`).join('') })).toEqual([
      'MONDO:1 AR definitive',
      'MONDO:2 AD+AR moderate',
      'MONDO:1 AD disputed',
    ]);
  });

  it.each([
    ['2018-01-01', 'strong'],
    ['2022/1/5', 'disputed'],
  ])('weighs a dispute of %s against support of 2020', async (day, strength) => {
    const rows = `ALPHA,MONDO:1,,X-linked recessive,Strong,A,2020-01-01\nALPHA,MONDO:1,,X-linked,Disputed Evidence,B,${day}`;
    expect(await brief({ gencc: GENCC + rows })).toEqual([`MONDO:1 XLR ${strength}`]);
  });

  it('refuses a strength that it does not know, and another table', async () => {
    await expect(brief({ gene_validity: `${VALIDITY}ALPHA,,x,MONDO:1,AD,Great` })).rejects.toMatchObject({
      key: 'references:source.badStrength',
      params: { line: 2, value: 'Great' },
    });
    await expect(brief({ gencc: HPO })).rejects.toMatchObject({ key: 'annotation:source.wrongTable' });
  });
});
