export const migration = '';
