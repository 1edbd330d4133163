import type { ReactNode } from 'react';
import { CaseTable } from './CaseTable.js';

export const MineScreen = (): ReactNode => <CaseTable isMine />;
