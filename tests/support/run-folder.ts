import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

/** Vitest's global set-up. `inject('runFolder')` is a folder that all test files share, until the last has ended. */
export default function provideRunFolder(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'varya-test-run-'));
  project.provide('runFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
