/** The types of `wit/`, as jco writes them. */
import type { Root } from "../../component/countersign.js";

export type Core = Root;
export type {
  Changed,
  Permission,
} from "../../component/interfaces/countersign-planner-commands.js";
export type { Control, WaitsFor } from "../../component/interfaces/countersign-planner-controls.js";
export type * from "../../component/interfaces/countersign-planner-review.js";
export type {
  Cell,
  RowEdit,
  TableRow,
  TableView,
} from "../../component/interfaces/countersign-planner-tables.js";
export type {
  Call,
  Decision,
  Effect,
  Outcome,
  Role,
  Tool,
} from "../../component/interfaces/countersign-planner-types.js";
export type {
  Line,
  ViewPart,
} from "../../component/interfaces/exports/countersign-planner-layout.js";
export type { Format, Plan } from "../../component/interfaces/exports/countersign-planner-plans.js";
export type { ModelUse } from "../../component/interfaces/countersign-planner-usage.js";
export type {
  Enforcement,
  Environment,
  JournalHead,
  Session,
} from "../../component/interfaces/exports/countersign-planner-sessions.js";
export type {
  Definition,
  Progress,
  Ran,
  Reply,
  Toolkit,
} from "../../component/interfaces/exports/countersign-planner-tooling.js";
