// What `zod` means in the dashboard's bundle. Zod would probe for `eval` as it makes its first schema, and the
// content security policy reports that; this tells it not to, before any module can make one.
import { config } from 'zod/v4';

config({ jitless: true });

export { z } from 'zod/v4';
