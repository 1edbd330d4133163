import type { Message } from '../i18n/translate.js';
import type { TestScope } from './kind.js';

/** What a report says was and was not looked for among events larger than a read. */
export function largeEventScope({
  found,
  isImported,
  imported,
  hasBreakpoints,
  copyNumber,
}: TestScope): Message[] {
  const isOffered = copyNumber?.tumour?.tests.includes('gene_copies') ?? true;
  const byDepth = isOffered && copyNumber?.verdict === 'called' ? copyNumber : undefined;
  if (isImported && (found.has('structural') || imported?.has_event_caller))
    return [{ key: 'report:limits.importedStructural' }];
  if (imported?.repeat_count)
    return [{ key: 'report:limits.noDepth' }, { key: 'report:limits.noBreakpoints' }];
  if (byDepth?.tumour)
    return [
      { key: 'biomarkers:limits.geneCopies', params: { references: byDepth.references } },
      { key: hasBreakpoints ? 'report:limits.byBreakpoints' : 'report:limits.noBreakpoints' },
      { key: 'report:limits.noRepeats' },
    ];
  if (!byDepth && !hasBreakpoints) return [{ key: 'report:limits.copyNumber' }];
  const genes = byDepth?.dominant_genes.join(', ');
  return [
    byDepth
      ? { key: 'report:limits.byDepth', params: { references: byDepth.references } }
      : { key: 'report:limits.noDepth' },
    ...(genes ? [{ key: 'report:limits.dominantGenes', params: { genes } } as const] : []),
    { key: hasBreakpoints ? 'report:limits.byBreakpoints' : 'report:limits.noBreakpoints' },
    { key: 'report:limits.noRepeats' },
  ];
}
