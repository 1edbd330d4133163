import type { AccountTables } from '../../laboratory/accounts/tables.js';
import type { AlertTables } from '../../reporting/alerts/tables.js';
import type { AnalysisTables } from '../../results/analyses/tables.js';
import type { AuditTables } from '../audit/tables.js';
import type { BillingTables } from '../../laboratory/billing/tables.js';
import type { ClassificationTables } from '../../review/classification/tables.js';
import type { CohortTables } from '../../review/cohort/tables.js';
import type { ExportTables } from '../../integrations/exports/tables.js';
import type { FileTables } from '../../laboratory/files/tables.js';
import type { GeneListTables } from '../../review/gene-lists/tables.js';
import type { InterpretationTables } from '../../review/interpretation/tables.js';
import type { JobTables } from '../jobs/tables.js';
import type { MutationTables } from '../../review/mutations/tables.js';
import type { PanelTables } from '../../laboratory/panels/tables.js';
import type { PresetTables } from '../../review/presets/tables.js';
import type { ProjectTables } from '../../laboratory/projects/tables.js';
import type { ReportTables } from '../../reporting/reports/tables.js';
import type { SampleTables } from '../../laboratory/samples/tables.js';
import type { SigningTables } from '../../reporting/signing/tables.js';
import type { StorageTables } from '../../laboratory/storages/tables.js';
import type { ValidationTables } from '../../results/validations/tables.js';
import type { VariantTables } from '../../results/variants/tables.js';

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
