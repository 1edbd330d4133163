export interface Clustering {
  /** The items' indexes, with like beside like. */
  order: number[];
  /** Each step joins two neighbouring runs of `order`. */
  tree: { from: number; split: number; to: number; distance: number }[];
}

/** The share of allele copies that two samples do not have in common: 0 for alike, 1 for nothing shared. */
function genotypeDistance(a: number[], b: number[]): number {
  let shared = 0;
  let all = 0;
  a.forEach((copies, at) => {
    shared += Math.min(copies, b[at]!);
    all += Math.max(copies, b[at]!);
  });
  return all === 0 ? 0 : 1 - shared / all;
}

/** Average linkage, over each sample's copies of the same variants. */
export function clusterGenotypes(samples: number[][]): Clustering {
  const distances = samples.map((a) => samples.map((b) => genotypeDistance(a, b)));
  const groups = new Map(samples.map((_, at) => [at, [at]]));
  const steps: { first: number; left: number; right: number; distance: number }[] = [];
  while (groups.size > 1) {
    let a = 0;
    let b = 0;
    let distance = Infinity;
    for (const i of groups.keys())
      for (const j of groups.keys())
        if (i < j && distances[i]![j]! < distance) {
          a = i;
          b = j;
          distance = distances[i]![j]!;
        }
    const left = groups.get(a)!;
    const right = groups.get(b)!;
    for (const other of groups.keys()) {
      const sum = distances[a]![other]! * left.length + distances[b]![other]! * right.length;
      distances[a]![other] = distances[other]![a] = sum / (left.length + right.length);
    }
    steps.push({ first: left[0]!, left: left.length, right: right.length, distance });
    groups.set(a, [...left, ...right]).delete(b);
  }
  const order = [...groups.values()].flat();
  return {
    order,
    tree: steps.map(({ first, left, right, distance }) => {
      const from = order.indexOf(first);
      return { from, split: from + left, to: from + left + right, distance };
    }),
  };
}
