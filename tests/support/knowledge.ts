const term = (id: string, name: string, parent?: string, ...more: string[]) =>
  [
    '[Term]',
    `id: DOID:${id}`,
    `name: ${name}`,
    ...(parent ? [`is_a: DOID:${parent} ! above`] : []),
    ...more,
    '',
  ].join('\n');

/** A few terms in the form of `doid.obo`. */
export const DISEASE_OBO = [
  'format-version: 1.2\ndata-version: releases/2025-06-27/doid.obo\n',
  term('14566', 'disease of cellular proliferation'),
  term('162', 'cancer', '14566'),
  term('1324', 'lung cancer', '162'),
  term(
    '3908',
    'lung non-small cell carcinoma',
    '1324',
    'synonym: "NSCLC" EXACT []',
    'synonym: "large cell" RELATED []',
  ),
  term('3910', 'lung adenocarcinoma', '3908', 'alt_id: DOID:0050001'),
  term('1909', 'melanoma', '162'),
  term('2531', 'hematologic cancer', '162'),
  term('0060318', 'acute promyelocytic leukemia', '2531'),
  term('850', 'lung disease'),
].join('\n');
