// Test files share their modules, so a helper cannot register a hook as it loads: only the first file would get it.
const steps: (() => unknown)[] = [];

export const whenFileEnds = (step: () => unknown) => void steps.push(step);

/** In reverse, so that a server stops before its folder goes. */
export async function cleanUp() {
  for (const step of steps.splice(0).reverse()) await step();
}
