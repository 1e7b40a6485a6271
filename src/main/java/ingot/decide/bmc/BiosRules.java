package ingot.decide.bmc;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcReadings.Look;
import ingot.decide.confirm.ConfirmationGate;
import ingot.decide.drift.InputDigests;
import ingot.decide.plan.Plan;
import ingot.fleet.Host;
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

/** When a BIOS is read, and when a change is staged. No power command follows from anything here. */
final class BiosRules implements BmcSetting {
    private static final int SWEEPS_BETWEEN_LOOKS = 15;

    /** A self-test takes minutes, and only then do staged values show. */
    private static final int SWEEPS_AFTER_BOOT = 10;

    @Override
    public boolean declared(Host host) {
        return !host.needs().bios().isEmpty() && host.state() != Host.State.RETIRED;
    }

    @Override
    public Plan.@Nullable Step plan(Host host, HostRecord before, HostRecord after) {
        return declared(host) ? BiosFindings.step(host, before, after) : null;
    }

    @Override
    public void forget(HostContext context) {
        context.draft.bios = null;
        context.draft.condition(Condition.BIOS_CURRENT, null);
    }

    /** A BMC that has had its tries holds nothing up. */
    @Override
    public @Nullable Action next(HostContext context, Host host, Action poll) {
        boolean midSwitch = context.draft.marks.contains(HostRecord.Mark.SWITCHING) && context.bmc.sent() != null;
        if (!declared(host) || midSwitch || BmcPolling.trouble(context, host) != null) return null;
        if (context.bmc.power() == null || context.bmc.inventory() == null) return poll;
        Look look = context.bmc.readings().lookFor(host);
        BiosReading reading = look == null ? null : look.reading();
        if (reading != null) record(context, host, reading);
        // Someone else's machine is only looked at.
        boolean inUse = ConfirmationGate.inUse(host, context.draft.build());
        Action next = look == null
                ? Request.READ_BIOS
                : next(context, look, context.bmc.inventory().at(), inUse);
        if (next == null) {
            context.condition(
                    Condition.BIOS_CURRENT,
                    BiosFindings.of(
                            reading == null ? null : context.draft.bios,
                            requireNonNull(look).fault(),
                            inUse));
            return null;
        }
        return poll instanceof Request
                ? poll
                : context.suspend(next instanceof Action.Wait wait ? HostContext.by(wait.until(), poll) : next);
    }

    private static @Nullable Action next(HostContext context, Look look, Instant inventoryAt, boolean inUse) {
        Duration sweep = context.policy.powerCheckEvery();
        if (context.past(look.at().plus(sweep.multipliedBy(SWEEPS_BETWEEN_LOOKS)))) return Request.READ_BIOS;
        if (look.faults() >= BmcView.PATIENCE) return null;
        if (look.faults() > 0) {
            Request again = inUse ? Request.READ_BIOS : look.request();
            return context.at(
                    look.at().plus(BmcPolling.quickInterval(context.policy).multipliedBy(look.faults())), again);
        }
        if (look.at().isBefore(inventoryAt)) return Request.READ_BIOS;
        BiosReading reading = requireNonNull(look.reading());
        if (reading.has(State.DIFFERS)
                && reading.lack() == null
                && !inUse
                && requireNonNull(context.draft.bios).offered() == null) return Request.STAGE_BIOS;

        BmcView.Seen<Power> switched = context.bmc.readings().power();
        boolean awaitsBoot = reading.has(State.STAGED)
                || reading.has(State.DIFFERS)
                || reading.attributes().isEmpty();
        if (!awaitsBoot || switched == null || switched.value() != Power.ON) return null;
        boolean booting = switched.within(sweep.multipliedBy(SWEEPS_AFTER_BOOT), context.now)
                && context.past(look.at().plus(sweep));
        return booting || look.at().isBefore(switched.at()) ? Request.READ_BIOS : null;
    }

    /** An offer is remembered until the documents or the set of unmet attributes change, so one that fails is not repeated. */
    private static void record(HostContext context, Host host, BiosReading reading) {
        BiosRecord was = context.draft.bios;
        // A BMC that lists nothing for a while must not make ingot forget.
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
