/**
 * The terms that hosts and clusters share: phases, reasons and conditions. The names of record components and enum
 * constants in this package and below it are stored in status files, so they never change.
 */
@MayUse({"fleet", "status.."})
package ingot.status;

import ingot.MayUse;
