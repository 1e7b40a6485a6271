package ingot.decide.bmc;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcReadings.BiosCheck;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InputDigests;
import ingot.decide.plan.Plan;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Condition;
import ingot.status.Power;
import ingot.status.host.BiosRecord;
import ingot.status.host.HostRecord;
import ingot.status.report.BiosReading;
import ingot.status.report.BiosReading.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when a host's BIOS is read, and when a change is staged. Nothing here leads to a power command. */
final class BiosRules implements BmcSetting {
    private static final int POLLS_BETWEEN_READS = 15;

    /**
     * The BIOS is read at this many power checks after a boot, because staged values show only once the self-test is
     * over, which takes minutes.
     */
    private static final int POLLS_AFTER_BOOT = 10;

    @Override
    public boolean declared(Host host) {
        return !host.needs().bios().isEmpty() && host.state() != Host.State.RETIRED;
    }

    @Override
    public Plan.@Nullable Step plan(Policy policy, Host host, HostRecord before, HostRecord after) {
        return declared(host) ? BiosFindings.step(host, before, after) : null;
    }

    @Override
    public void forget(HostContext context) {
        context.draft.bios = null;
        context.draft.condition(Condition.BIOS_CURRENT, null);
    }

    /**
     * Returns the next BIOS request, or null if none is due. A BMC that keeps failing these requests delays nothing.
     */
    @Override
    public @Nullable Action next(HostContext context, Host host, Action poll) {
        boolean midSwitch = context.draft.marks.contains(HostRecord.Mark.SWITCHING) && context.bmc.sent() != null;
        if (!declared(host) || midSwitch || BmcPolling.trouble(context, host) != null) return null;
        if (context.bmc.power() == null || context.bmc.inventory() == null) return poll;
        BiosCheck check = context.bmc.readings().biosCheckFor(host);
        BiosReading reading = check == null ? null : check.reading();
        if (reading != null) record(context, host, reading);
        // The BIOS of a machine that someone else is using is only read, and never changed.
        boolean inUse = ClearanceCheck.inUse(host, context.draft.build());
        Action next = check == null
                ? Request.READ_BIOS
                : next(context, check, context.bmc.inventory().at(), inUse);
        if (next == null) {
            context.condition(
                    Condition.BIOS_CURRENT,
                    BiosFindings.of(
                            reading == null ? null : context.draft.bios,
                            requireNonNull(check).fault(),
                            inUse));
            return null;
        }
        return poll instanceof Request
                ? poll
                : context.suspend(next instanceof Action.Wait wait ? HostContext.by(wait.until(), poll) : next);
    }

    private static @Nullable Action next(HostContext context, BiosCheck check, Instant inventoryAt, boolean inUse) {
        Duration pollEvery = context.policy.powerCheckEvery();
        if (context.past(check.at().plus(pollEvery.multipliedBy(POLLS_BETWEEN_READS)))) return Request.READ_BIOS;
        if (check.faults() >= BmcView.FAULTS_UNTIL_LOST) return null;
        if (check.faults() > 0) {
            Request again = inUse ? Request.READ_BIOS : check.request();
            return context.at(
                    check.at().plus(BmcPolling.quickInterval(context.policy).multipliedBy(check.faults())), again);
        }
        if (check.at().isBefore(inventoryAt)) return Request.READ_BIOS;
        BiosReading reading = requireNonNull(check.reading());
        if (reading.has(State.DIFFERS)
                && reading.lack() == null
                && !inUse
                && requireNonNull(context.draft.bios).offered() == null) return Request.STAGE_BIOS;

        BmcView.Seen<Power> switched = context.bmc.readings().power();
        boolean awaitsBoot = reading.has(State.STAGED)
                || reading.has(State.DIFFERS)
                || reading.attributes().isEmpty();
        if (!awaitsBoot || switched == null || switched.value() != Power.ON) return null;
        boolean booting = switched.within(pollEvery.multipliedBy(POLLS_AFTER_BOOT), context.now)
                && context.past(check.at().plus(pollEvery));
        return booting || check.at().isBefore(switched.at()) ? Request.READ_BIOS : null;
    }

    /**
     * Records a reading. A change that was offered to the BMC is remembered until the documents or the set of differing
     * attributes change, so that a change that fails is not repeated.
     */
    private static void record(HostContext context, Host host, BiosReading reading) {
        BiosRecord was = context.draft.bios;
        // A BMC that lists no attributes for a while must not make ingot forget what it has offered.
        if (reading.attributes().isEmpty()) {
            context.draft.bios = new BiosRecord(
                    List.of(), was == null ? null : was.offered(), was == null ? null : was.refusal(), reading.lack());
            return;
        }
        String offer = InputDigests.digest(
                host.bmc().address(),
                host.reinstall(),
                reading.attributes().stream()
                        .map(each ->
                                InputDigests.digest(each.name(), each.declared(), each.state() == State.AS_DECLARED))
                        .toList());
        boolean unmet = reading.has(State.DIFFERS) || reading.has(State.STAGED);
        if (unmet && reading.offered())
            context.draft.bios = new BiosRecord(reading.attributes(), offer, reading.refusal(), reading.lack());
        else if (was != null && offer.equals(was.offered()))
            context.draft.bios = new BiosRecord(reading.attributes(), offer, was.refusal(), reading.lack());
        else context.draft.bios = new BiosRecord(reading.attributes(), null, null, reading.lack());
    }
}
