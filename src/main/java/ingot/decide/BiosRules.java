package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action.Request;
import ingot.decide.Survey.Look;
import ingot.fleet.Host;
import ingot.status.BiosReading;
import ingot.status.BiosReading.State;
import ingot.status.BiosRecord;
import ingot.status.Condition;
import ingot.status.HostRecord;
import ingot.status.Power;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a BIOS is read, and when a change is staged. No power command follows from anything here. */
final class BiosRules {
    private static final int SWEEPS_BETWEEN_LOOKS = 15;

    /** A self-test takes minutes, and only then do staged values show. */
    private static final int SWEEPS_AFTER_BOOT = 10;

    private BiosRules() {}

    static boolean apply(Host host) {
        return !host.needs().bios().isEmpty() && host.state() != Host.State.RETIRED;
    }

    static void forget(Turn t) {
        t.r.bios = null;
        t.r.condition(Condition.BIOS_CURRENT, null);
    }

    /** What must come before an install or a power-on. Absent once there is nothing, or the BMC has had its tries. */
    static @Nullable Action tend(Turn t, Host host, Action poll) {
        boolean midSwitch = t.r.marks.contains(HostRecord.Mark.SWITCHING) && t.bmc.sent() != null;
        if (!apply(host) || midSwitch || BmcWatch.trouble(t, host) != null) return null;
        if (t.bmc.power() == null || t.bmc.inventory() == null) return poll;
        Look look = t.bmc.survey().lookFor(host);
        BiosReading reading = look == null ? null : look.reading();
        if (reading != null) record(t, host, reading);
        // Someone else's machine is only looked at.
        boolean inUse = Gate.inUse(host, t.r.build());
        Action next = look == null
                ? Request.READ_BIOS
                : next(t, look, t.bmc.inventory().at(), inUse);
        if (next == null) {
            t.condition(
                    Condition.BIOS_CURRENT,
                    BiosFindings.of(
                            reading == null ? null : t.r.bios,
                            requireNonNull(look).fault(),
                            inUse));
            return null;
        }
        return poll instanceof Request
                ? poll
                : t.suspend(next instanceof Action.Wait wait ? Turn.by(wait.until(), poll) : next);
    }

    private static @Nullable Action next(Turn t, Look look, Instant inventoryAt, boolean inUse) {
        Duration sweep = t.policy.powerCheckEvery();
        if (t.past(look.at().plus(sweep.multipliedBy(SWEEPS_BETWEEN_LOOKS)))) return Request.READ_BIOS;
        if (look.faults() >= BmcView.PATIENCE) return null;
        if (look.faults() > 0) {
            Request again = inUse ? Request.READ_BIOS : look.request();
            return t.at(look.at().plus(BmcWatch.glance(t.policy).multipliedBy(look.faults())), again);
        }
        if (look.at().isBefore(inventoryAt)) return Request.READ_BIOS;
        BiosReading reading = requireNonNull(look.reading());
        if (reading.has(State.DIFFERS)
                && reading.lack() == null
                && !inUse
                && requireNonNull(t.r.bios).offered() == null) return Request.STAGE_BIOS;

        BmcView.Seen<Power> switched = t.bmc.survey().power();
        boolean awaitsBoot = reading.has(State.STAGED)
                || reading.has(State.DIFFERS)
                || reading.attributes().isEmpty();
        if (!awaitsBoot || switched == null || switched.value() != Power.ON) return null;
        boolean booting = switched.within(sweep.multipliedBy(SWEEPS_AFTER_BOOT), t.now)
                && t.past(look.at().plus(sweep));
        return booting || look.at().isBefore(switched.at()) ? Request.READ_BIOS : null;
    }

    /** An offer is remembered until the documents or the set of unmet attributes change, so one that fails is not repeated. */
    private static void record(Turn t, Host host, BiosReading reading) {
        BiosRecord was = t.r.bios;
        // A BMC that lists nothing for a while must not make ingot forget.
        if (reading.attributes().isEmpty()) {
            t.r.bios = new BiosRecord(
                    List.of(), was == null ? null : was.offered(), was == null ? null : was.refusal(), reading.lack());
            return;
        }
        String offer = Inputs.digest(
                host.bmc().address(),
                host.reinstall(),
                reading.attributes().stream()
                        .map(each -> Inputs.digest(each.name(), each.declared(), each.state() == State.AS_DECLARED))
                        .toList());
        boolean unmet = reading.has(State.DIFFERS) || reading.has(State.STAGED);
        if (unmet && reading.offered())
            t.r.bios = new BiosRecord(reading.attributes(), offer, reading.refusal(), reading.lack());
        else if (was != null && offer.equals(was.offered()))
            t.r.bios = new BiosRecord(reading.attributes(), offer, was.refusal(), reading.lack());
        else t.r.bios = new BiosRecord(reading.attributes(), null, null, reading.lack());
    }
}
