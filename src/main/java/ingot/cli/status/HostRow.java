package ingot.cli.status;

import ingot.cli.Columns;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Rescue;
import ingot.status.host.Stage;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One host in the output of {@code status}, as a row of the table or as JSON.
 *
 * @param since when an Excluded host was excluded, or when the last try of a Failed host failed; null for other hosts
 * @param rescue the address and the host key of the rescue system; null if none has come up
 */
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
        @Nullable Instant since,
        String message,
        @Nullable String remedy,
        List<Condition> conditions,
        @Nullable Rescue rescue) {
    /** Returns the rows as a table with headings. The last heading is left out if its column is empty. */
    static List<String> table(List<HostRow> rows, Instant now) {
        String since = rows.stream().anyMatch(row -> row.since != null) ? "SINCE" : "";
        List<String> headings = List.of("BMC", "POWER", "OS", "JOINED", "NAME", "PHASE", "REASON", since);
        return Columns.text(Stream.concat(Stream.of(headings), rows.stream().map(row -> row.cells(now)))
                .toList());
    }

    static HostRow of(String name, HostRecord record, @Nullable LocalFleet checkout) {
        Host host = checkout == null ? null : checkout.desired().hosts().get(name);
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
                since(record),
                record.message(),
                record.remedy(),
                record.conditions(),
                record.rescue());
    }

    private static @Nullable Instant since(HostRecord record) {
        if (record.phase() == Phase.EXCLUDED && record.excluded() != null)
            return record.excluded().at().truncatedTo(ChronoUnit.SECONDS);
        if (record.phase() == Phase.FAILED && record.failure() != null)
            return record.failure().at().truncatedTo(ChronoUnit.SECONDS);
        return null;
    }

    Stream<Reason> reasons() {
        return Stream.concat(Stream.ofNullable(reason), conditions.stream().map(Condition::reason));
    }

    boolean amiss() {
        return reasons().anyMatch(StatusView::amiss) || phase == Phase.EXCLUDED;
    }

    private List<String> cells(Instant now) {
        return List.of(
                bmcReached ? "yes" : "no",
                power.name().toLowerCase(Locale.ROOT),
                osInstalled ? "yes" : "no",
                cluster == null ? "-" : joined ? "yes" : "no",
                name,
                phase.toString(),
                String.join(", ", reasons().distinct().map(Reason::toString).toList()),
                since == null ? "" : Ages.timeAndAge(since, now));
    }
}
