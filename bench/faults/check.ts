export interface Check {
  claim: string;
  checked: number;
  failed: string[];
}

export async function check<Item>(
  claim: string,
  items: Item[],
  holds: (item: Item) => boolean | Promise<boolean>,
): Promise<Check> {
  // A claim about nothing proves nothing.
  const failed = items.length === 0 ? ['there were none'] : [];
  for (const item of items)
    if (!(await Promise.resolve(holds(item)).catch(() => false)))
      failed.push(JSON.stringify(item).slice(0, 300));
  return { claim, checked: items.length, failed };
}
