package ingot.decide;

import ingot.decide.drift.InputDigests;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.fleet.Profile;
import ingot.status.FleetStatus;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Summarises the fleet for {@code status/fleet.yaml}. */
public final class FleetSummary {
    public static final Problem NO_DOCUMENTS = new Problem(
            ".", 1, "no ingot documents here, so every host is left as it is; check --path and --branch", false);
    private static final Set<Reason> IMAGE_FAULTS =
            EnumSet.of(Reason.IMAGE_MISSING, Reason.IMAGE_CHECKSUM_WRONG, Reason.IMAGE_UNSUPPORTED);

    private FleetSummary() {}

    /**
     * Returns the {@code observedDigest} of a revision.
     *
     * @param alsoExcluded the hosts whose exclusions go into the same commit as the digest
     */
    public static String digest(DesiredState desired, Set<String> alsoExcluded) {
        SortedSet<String> excluded = new TreeSet<>(desired.exclusions().keySet());
        excluded.addAll(alsoExcluded);
        List<String> answers = desired.answers().values().stream()
                .map(answer -> InputDigests.digest(answer.host(), answer.action(), answer.time()))
                .sorted()
                .toList();
        return InputDigests.digest(desired.digest(), excluded, answers);
    }

    public static Map<String, Integer> counts(Collection<HostRecord> records) {
        return FleetStatus.count(records.stream()
                .filter(record -> !record.has(HostRecord.Mark.UNDECLARED))
                .toList());
    }

    /** Returns the problems in the documents, then one for each broken image, then the faults that hosts share. */
    public static List<Problem> problems(DesiredState desired, Map<String, HostRecord> records, List<Problem> shared) {
        Map<String, Problem> images = new TreeMap<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            Profile profile = desired.profileOf(host);
            if (record == null || profile == null || record.reason() == null || record.excluded() != null) continue;
            if (!IMAGE_FAULTS.contains(record.reason()) || images.containsKey(profile.name())) continue;
            images.put(
                    profile.name(),
                    new Problem(
                            profile.place().file(),
                            profile.place().line(),
                            record.message() + " " + record.remedy(),
                            false));
        }
        return Stream.of(
                        desired.documents() == 0 ? List.of(NO_DOCUMENTS) : List.<Problem>of(),
                        desired.problems(),
                        images.values(),
                        shared)
                .flatMap(Collection::stream)
                .toList();
    }
}
