/**
 * Checks a Profile's template, and renders it for a host. Start at {@link ingot.fleet.template.UserData}.
 *
 * <p>A template is rendered in two steps. Mustache first leaves a mark for each of the operator's values. The result is
 * then read as the YAML, JSON or shell script that it is, and each mark is replaced in the way that its place needs.
 */
@MayUse({"fleet", "fleet.syntax"})
package ingot.fleet.template;

import ingot.MayUse;
