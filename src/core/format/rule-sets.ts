import type { ListedRuleSet } from '../contract/rule-sets.js';
import { translator, type Language } from '../i18n/translate.js';

export function wordListedRuleSet(
  { id, name, genes, replaced_for }: ListedRuleSet,
  language: Language,
): Record<'genes' | 'name' | 'origin', string> {
  const t = translator(language);
  const marked = genes.map((gene) => (replaced_for.includes(gene) ? t('rules:replaced', { gene }) : gene));
  return { genes: marked.join(', '), name, origin: t(id === null ? 'rules:shipped' : 'rules:own') };
}
