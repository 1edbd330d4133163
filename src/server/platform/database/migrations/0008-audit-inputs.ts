export const migration = `
create table audit_inputs (event_id integer primary key references audit_events (id), input text not null);
`;
