/** Parses YAML with line numbers, and defines the types of fields and the formats of their values. */
@MayUse({"fleet"})
package ingot.fleet.syntax;

import ingot.MayUse;
