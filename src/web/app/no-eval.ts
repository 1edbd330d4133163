// Imported first. Otherwise zod probes for `eval` as it makes a schema, and the content security policy reports that.
import { config } from 'zod';

config({ jitless: true });
