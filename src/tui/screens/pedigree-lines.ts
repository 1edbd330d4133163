import type { Family } from '../../core/contract/families.js';
import { describeMember, drawPedigree, wordMembers } from '../../core/format/pedigree-text.js';
import type { Translate } from '../../core/i18n/translate.js';
import { type Line, heading, labelled, wrap } from '../text.js';

export function pedigreeLines(family: Family, t: Translate, width: number): Line[] {
  if (family.relatives.length === 0) return [];
  return [
    [],
    heading(t('family:pedigree')),
    ...drawPedigree(family, t).map((line) => [line]),
    ...wrap(t('family:legend'), width).map((text) => [{ text, dimColor: true }]),
    ...labelled(
      wordMembers(family, t).map((member) => [member.label, describeMember(member)]),
      width,
    ),
  ];
}
