package ingot.decide.plan;

import ingot.decide.failure.Corrections;
import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import ingot.decide.record.RecordMatcher;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The exclusions that the daemon takes back under a revision.
 *
 * @param desired the revision without those exclusions, so that the plan also shows what the hosts then do
 */
record PlannedReadmissions(DesiredState desired, List<Step> steps) {
    static PlannedReadmissions of(DesiredState desired, Map<String, HostRecord> found) {
        // The same push may rename the host.
        RecordMatcher.Outcome matched = RecordMatcher.of(desired, found);
        Map<String, HostRecord> records = new TreeMap<>(found);
        records.keySet().removeAll(matched.dropped());
        records.putAll(matched.changed());
        Map<String, Exclusion> remaining = new TreeMap<>(desired.exclusions());
        List<Step> steps = new ArrayList<>();
        records.forEach((name, record) -> {
            Corrections.Correction correction = Corrections.of(desired, name, record);
            if (correction == null) return;
            remaining.remove(correction.exclusion().host());
            String why = "ingot excluded the host for %s, and this has changed since: %s."
                    .formatted(correction.exclusion().reason(), String.join(", ", correction.fields()));
            steps.add(new Step(name, Verb.READMIT, Certainty.WILL, false, null, why));
        });
        return new PlannedReadmissions(desired.withExclusions(remaining), steps);
    }
}
