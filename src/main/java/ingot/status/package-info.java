/**
 * The words that hosts and clusters share: phases, reasons and conditions. The names of record components and enum
 * constants here and below are stored, so they never change.
 */
@MayUse({"fleet", "status.."})
package ingot.status;

import ingot.MayUse;
