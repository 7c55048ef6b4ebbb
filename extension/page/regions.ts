/** The parts of a page that are not its content. */
import { closest, lineage } from "./tree.ts";

export const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
export const MENU = "[role=menu], [role=listbox], .dropdown-menu, .dropdown > .menu";
export const BREADCRUMBS = "[aria-label*=breadcrumb i], [class*=breadcrumb i]:not(body, main)";
export const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const NAVIGATION = `nav, [role=navigation], [role=menubar], [role=tablist], [role=toolbar],
  [role=banner], [role=contentinfo], .pagination, ${MENU}`;
const SECTION = "main, article, section, li, tr, [role=main], [class*=card i]";

/** Whether it is in a menu, in navigation, or in the site's own header or footer. */
export function isNavigation(element: Element): boolean {
  return lineage(element).some(
    (at) => at.matches(NAVIGATION) || (at.matches("header, footer") && !closest(at, SECTION)),
  );
}
