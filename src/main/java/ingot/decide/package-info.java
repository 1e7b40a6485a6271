/**
 * Pure functions from the documents, a record, observations and the time to the next action. The daemon,
 * {@code ingot plan} and the simulation all call them. Start at {@link ingot.decide.HostDecider}, which gives the order
 * in which a host's rules apply; the rules are in the packages below.
 *
 * <p>These words have one meaning throughout. A <em>record</em> is what ingot remembers of a host, and a <em>draft</em>
 * is a record that a decision is changing. An <em>attempt</em> is one try to install, erase or first boot a host. A
 * <em>stamp</em> is the note that an install leaves on its disk. A <em>clearance</em> says that a step has passed
 * {@code confirmAbove} or was confirmed, and a step that waits for a confirmation is <em>held</em>. A <em>turn</em> is
 * the permission to go out of service, which the record stores as a disruption. A <em>permit</em> allows one boot of
 * the installer to write certain disks.
 */
@MayUse({"decide..", "fleet", "status.."})
package ingot.decide;

import ingot.MayUse;
