package ingot.cli.status;

import ingot.cli.repo.LocalFleet;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Stage;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host as {@code status} lists it. */
record HostRow(
        String name,
        @Nullable String rack,
        boolean bmcReached,
        Power power,
        boolean osInstalled,
        @Nullable String cluster,
        boolean joined,
        Phase phase,
        @Nullable Stage stage,
        @Nullable Reason reason,
        String message,
        @Nullable String remedy,
        List<Condition> conditions) {
    static final List<String> HEADINGS = List.of("BMC", "POWER", "OS", "JOINED", "NAME", "PHASE", "REASON");

    static HostRow of(String name, HostRecord record, @Nullable LocalFleet copy) {
        Host host = copy == null ? null : copy.desired().hosts().get(name);
        return new HostRow(
                name,
                host != null
                        ? host.rack()
                        : record.declared() == null ? null : record.declared().rack(),
                record.bmcAnswers(),
                record.power(),
                StatusView.hasSystem(record),
                host != null && host.member() != null ? host.member().cluster() : ClusterProgress.clusterOf(record),
                record.membership() != null && record.membership().step() == Membership.Step.JOINED,
                record.phase(),
                record.stage(),
                record.reason(),
                record.message(),
                record.remedy(),
                record.conditions());
    }

    Stream<Reason> reasons() {
        return Stream.concat(Stream.ofNullable(reason), conditions.stream().map(Condition::reason));
    }

    boolean amiss() {
        return reasons().anyMatch(StatusView::amiss) || phase == Phase.EXCLUDED;
    }

    List<String> cells() {
        return List.of(
                bmcReached ? "yes" : "no",
                power.name().toLowerCase(Locale.ROOT),
                osInstalled ? "yes" : "no",
                cluster == null ? "-" : joined ? "yes" : "no",
                name,
                phase.toString(),
                String.join(", ", reasons().distinct().map(Reason::toString).toList()));
    }
}
