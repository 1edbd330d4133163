import type { ReactNode } from 'react';
import { CaseTable } from './CaseTable.js';

export const WorkScreen = (): ReactNode => <CaseTable isMine={false} />;
