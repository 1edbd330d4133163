import { describe, expect, it } from 'vitest';
import { Ontology, readOntology } from '../../src/genomics/phenotype/ontology.js';
import { PhenotypeMatcher } from '../../src/genomics/phenotype/similarity.js';
import { readHpo } from '../../src/genomics/sources/tables/diseases.js';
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

describe.runIf(hasSharedData)('on files of two different HPO releases', () => {
  it("a syndrome's features put its gene in the top 1%, counting ties against it", async () => {
    const file = (name) => [{ path: sharedData('hpo', name), name }];
    const ontology = new Ontology(await readOntology(file('hp.obo.gz')));
    const genes = await readHpo(file('genes_to_phenotype.txt.gz'));
    const matcher = new PhenotypeMatcher(
      ontology,
      new Map(genes.map(({ symbol, facts }) => [symbol, facts.hpo?.split('&') ?? []])),
    );
    const placeOf = (gene, names) => {
      const matches = matcher.match(names.map((name) => ontology.named(name).id));
      return [...matches.values()].filter(({ score }) => score >= matches.get(gene).score - 1e-9).length;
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
