import type { AccountTables } from '../accounts/tables.js';
import type { AlertTables } from '../alerts/tables.js';
import type { AnalysisTables } from '../analyses/tables.js';
import type { AuditTables } from '../audit/tables.js';
import type { BillingTables } from '../billing/tables.js';
import type { ClassificationTables } from '../classification/tables.js';
import type { CohortTables } from '../cohort/tables.js';
import type { ExportTables } from '../exports/tables.js';
import type { FileTables } from '../files/tables.js';
import type { GeneListTables } from '../gene-lists/tables.js';
import type { InterpretationTables } from '../interpretation/tables.js';
import type { JobTables } from '../jobs/tables.js';
import type { MutationTables } from '../mutations/tables.js';
import type { PanelTables } from '../panels/tables.js';
import type { PresetTables } from '../presets/tables.js';
import type { ProjectTables } from '../projects/tables.js';
import type { ReportTables } from '../reports/tables.js';
import type { SampleTables } from '../samples/tables.js';
import type { SigningTables } from '../signing/tables.js';
import type { StorageTables } from '../storages/tables.js';
import type { ValidationTables } from '../validations/tables.js';
import type { VariantTables } from '../variants/tables.js';

/** Each feature describes its own tables; the migrations create them. */
export interface Tables
  extends
    AccountTables,
    AlertTables,
    AnalysisTables,
    ClassificationTables,
    CohortTables,
    GeneListTables,
    PresetTables,
    StorageTables,
    ExportTables,
    BillingTables,
    AuditTables,
    FileTables,
    InterpretationTables,
    JobTables,
    MutationTables,
    PanelTables,
    ProjectTables,
    ReportTables,
    SampleTables,
    SigningTables,
    ValidationTables,
    VariantTables {
  settings: { name: string; value: string };
}
