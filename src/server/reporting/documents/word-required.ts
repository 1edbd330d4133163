// What no template can leave out: the notices, the outcome with its findings, their phase and the limitations, the method's limits and the signatures.
import type { Translate } from '../../../core/i18n/translate.js';
import type { ReportText, RowOf } from './fields.js';
import { treatmentLines } from './word-treatment.js';
import { addedParagraph, withoutControlCharacters, type Emphasis } from './word-xml.js';

/** A template may break a text's lines in its own way. */
const squeezed = (text: string) => withoutControlCharacters(text).replace(/\s+/g, '');

/** The end of the body's paragraph or table that holds this place. */
function endOfBlock(xml: string, place: number): number {
  let depth = 0;
  for (const { 0: tag, index } of xml.matchAll(/<\/?w:(?:p|tbl|sdt)(?:\s[^>]*)?>/g)) {
    if (!tag.endsWith('/>')) depth += tag.startsWith('</') ? -1 : 1;
    if (depth === 0 && index > place) return index + tag.length;
  }
  return endOfText(xml);
}

/** The last section's settings must stay last in the body. */
function endOfText(xml: string): number {
  const bodyEnd = xml.lastIndexOf('</w:body>');
  const lastBlock = Math.max(...['</w:p>', '</w:tbl>', '</w:sdt>'].map((tag) => xml.lastIndexOf(tag)), 0);
  const settings = xml.indexOf('<w:sectPr', lastBlock);
  return settings < 0 ? bodyEnd : settings;
}

const insert = (xml: string, place: number, added: string) => xml.slice(0, place) + added + xml.slice(place);

function findingLine(finding: RowOf<'findings'>): string {
  const { gene, transcript, cdna, protein, position, genotype, classification, warnings } = finding;
  const name = [gene, transcript, cdna || position, protein].filter(Boolean).join(' ');
  return [name, genotype, classification, warnings].filter(Boolean).join('; ');
}

/**
 * Adds to a filled document what its `visible` text lacks. The outcome was filled in with `outcomeMark` after it, since
 * a form's own words, such as a list of results to tick, must not pass for it.
 */
export function withRequiredParts(
  xml: string,
  { visible, outcomeMark }: { visible: string; outcomeMark: string },
  text: ReportText,
  t: Translate,
): string {
  const seen = squeezed(visible);
  const isSeen = (...parts: string[]) => parts.every((part) => seen.includes(squeezed(part)));
  const section = (name: string, lines: string[], emphasis?: Emphasis) =>
    lines.length === 0
      ? ''
      : addedParagraph(t(`report:field.${name}`), 'heading') +
        lines.map((line) => addedParagraph(line, emphasis)).join('');
  const lacking = (rows: { text: string }[]) => rows.map((row) => row.text).filter((line) => !isSeen(line));

  const isNamed = ({ gene, cdna, protein, position }: RowOf<'findings'>) =>
    (position !== '' && isSeen(position)) ||
    [cdna, protein].some((name) => name !== '' && isSeen(gene, name));
  const findings = (['findings', 'germline_findings', 'secondary_findings'] as const)
    .map((list) => section(list, text[list].filter((finding) => !isNamed(finding)).map(findingLine)))
    .join('');

  const phases = [...text.findings, ...text.secondary_findings]
    .filter(({ phase }) => !isSeen(phase))
    .map(({ gene, cdna, position, phase }) => `${gene} ${cdna || position}: ${phase}`);

  const series = text.series
    .filter(({ followed, measured }) => !isSeen(followed, measured))
    .map(({ followed, sample, date, measured }) => `${followed}; ${sample}; ${date}: ${measured}`);

  const biomarkers = text.biomarkers
    .filter(({ biomarker, result }) => !isSeen(biomarker, result))
    .map(({ biomarker, result, basis }) => `${biomarker}: ${[result, basis].filter(Boolean).join('; ')}`);

  const familial = text.familial_variants
    .filter(({ followed, result, basis }) => !isSeen(followed, result, basis))
    .map(({ followed, result, basis }) => `${followed}: ${result}. ${basis}`);

  const signatures = text.signatures
    .filter(({ signer, signed }) => !isSeen(signer, signed))
    .map(({ role, signer, signed }) => `${role}: ${signer}, ${signed}`);
  const treatment = Object.entries(treatmentLines(text, isSeen)).map(([name, lines]) => section(name, lines));
  const closing =
    treatment.join('') +
    section(
      'limits',
      lacking([...text.limits, ...(text.secondary_notice ? [{ text: text.secondary_notice }] : [])]),
    ) +
    section('signatures', signatures);
  let filled = insert(xml, endOfText(xml), closing);

  let opening = text.notices.map((notice) => addedParagraph(notice, 'alert')).join('');
  const afterOutcome =
    findings +
    section('phase', phases) +
    section('familial_variants', familial) +
    section('biomarkers', biomarkers) +
    section('series', series) +
    section('limitations', lacking(text.limitations));
  const hasOutcome = isSeen(text.outcome + outcomeMark);
  const place = filled.indexOf(outcomeMark);
  if (hasOutcome && place >= 0) filled = insert(filled, endOfBlock(filled, place), afterOutcome);
  else opening += section('outcome', hasOutcome ? [] : [text.outcome], 'strong') + afterOutcome;
  return filled.replace(/<w:body[^>]*>/, (body) => body + opening);
}
