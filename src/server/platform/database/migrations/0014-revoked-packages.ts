export const migration = `
alter table products add column revoked text;
`;
