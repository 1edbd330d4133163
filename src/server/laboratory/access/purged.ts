/** As the moment of deletion, it marks what is being purged: that is too old to be restored. */
export const PURGING = new Date(0).toISOString();

/** What stands in place of a purged sample's, project's or file's name. */
export const PURGED_NAME = '#';
