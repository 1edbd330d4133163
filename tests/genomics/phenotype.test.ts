import { describe, expect, it } from 'vitest';
import { Ontology, readOntology } from '../../src/genomics/phenotype/ontology.js';
import { PhenotypeMatcher } from '../../src/genomics/phenotype/similarity.js';
import { readDiseaseFeatures } from '../../src/genomics/sources/tables/disease-features.js';
import { hasSharedData, sharedData } from '../support/files.js';
import { source } from '../support/text-files.js';

it('an ontology follows merged and replaced terms, and survives a cycle', async () => {
  const obo = [
    '[Term]\nid: HP:0000002\nname: Two\nalt_id: HP:0000020\nis_a: HP:0000003',
    '[Term]\nid: HP:0000003\nname: Three\nis_a: HP:0000002',
    '[Term]\nid: HP:0000004\nname: obsolete Four\nis_obsolete: true\nreplaced_by: HP:0000003',
  ];
  const ontology = new Ontology(await readOntology([source(obo.join('\n\n'))]));
  expect(['HP:0000020', 'HP:0000004', 'HP:0000005'].map((id) => ontology.term(id)?.name)).toEqual([
    'Two',
    'Three',
    undefined,
  ]);
  expect([...ontology.lineage('HP:0000020')]).toEqual(['HP:0000002', 'HP:0000003']);
});

describe("a disease's match", () => {
  const ontology = new Ontology([]);
  const order = (diseases, ...patient) =>
    [...new PhenotypeMatcher(ontology, diseases).match(...patient)]
      .sort(([, a], [, b]) => b.score - a.score)
      .map(([id]) => id);

  it('is better by a rarer term, a more frequent one, and fewer others', () => {
    expect(order({ a: { common: 1 }, b: { rare: 1 }, c: { common: 1 } }, ['common', 'rare'])[0]).toBe('b');
    expect(order({ a: { seen: 0.1 }, b: { seen: 0.9 }, c: { seen: 0, other: 1 } }, ['seen'])).toEqual([
      'b',
      'a',
      'c',
    ]);
    expect(order({ a: { seen: 1, x: 1, y: 1, z: 1 }, b: { seen: 1 } }, ['seen'])[0]).toBe('b');
  });

  it('is worse for a feature that was looked for and not found, and says which', () => {
    const diseases = { a: { seen: 1, sought: 0.9 }, b: { seen: 1, other: 0.9 } };
    expect(order(diseases, ['seen'], ['sought'])).toEqual(['b', 'a']);
    expect(new PhenotypeMatcher(ontology, diseases).match(['seen'], ['sought']).get('a').conflicts).toEqual([
      'sought',
    ]);
  });

  it("reads each way of writing a frequency, and not an old layout's wrong one", async () => {
    const rows = (...lines) => [source(lines.map((line) => line.replaceAll(',', '\t')).join('\n'))];
    const { features } = await readDiseaseFeatures(
      rows(
        'entrez-gene-id,entrez-gene-symbol,HPO-Term-ID,Frequency-HPO,G-D source,disease-ID for link',
        '1,A,HP:1,HP:0040284,mim2gene,OMIM:1',
        '1,A,HP:0000007,,mim2gene,OMIM:1',
        '1,A,HP:1,HP:0040284,orphadata,ORPHA:1',
      ),
      rows(
        'database_id,qualifier,hpo_id,frequency',
        'OMIM:1,,HP:2,1/1',
        'OMIM:1,,HP:3,20%',
        'OMIM:1,NOT,HP:4,',
        'OMIM:2,,HP:1,',
      ),
    );
    expect(features).toEqual({
      'OMIM:1': { 'HP:1': null, 'HP:2': 0.75, 'HP:3': 0.2, 'HP:4': 0 },
      'ORPHA:1': { 'HP:1': 0.03 },
    });
  });
});

describe.runIf(hasSharedData)('on files of two different HPO releases', () => {
  it("a syndrome's features put its gene in the top 1%, counting ties against it", async () => {
    const file = (name) => [{ path: sharedData('hpo', name), name }];
    const ontology = new Ontology(await readOntology(file('hp.obo.gz')));
    const { genes, features } = await readDiseaseFeatures(file('genes_to_phenotype.txt.gz'), []);
    const matcher = new PhenotypeMatcher(ontology, features);
    const placeOf = (gene, names) => {
      const matches = matcher.match(names.map((name) => ontology.named(name).id));
      const scores = new Map(
        genes.map(({ symbol, facts }) => [
          symbol,
          Math.max(...facts.map((id) => matches.get(id)?.score ?? 0)),
        ]),
      );
      return [...scores.values()].filter((score) => score >= scores.get(gene) - 1e-9).length;
    };
    expect(genes.length).toBeGreaterThan(4000);
    expect(placeOf('FBN1', ['Ectopia lentis', 'Arachnodactyly', 'Aortic dissection'])).toBeLessThanOrEqual(
      10,
    );
    expect(
      placeOf('CFTR', ['Exocrine pancreatic insufficiency', 'Bronchiectasis', 'Meconium ileus']),
    ).toBeLessThan(genes.length / 100);
  });
});
