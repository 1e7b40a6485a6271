package ingot.decide.firmware;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.UpdateCheck;
import ingot.decide.firmware.FlashRules.Obstacle;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.power.PowerSwitching;
import ingot.decide.power.Reboots;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Flash;
import ingot.status.host.Flash.Step;
import ingot.status.host.HostRecord.Mark;
import ingot.status.report.ImageState;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Takes a host through a firmware update, up to the upload. A BIOS is written with the machine off, so that the only power
 * command afterwards is the one that starts it. A BMC is written with the machine running, so that a BMC which never comes
 * back leaves no machine off.
 */
public final class FlashSteps {
    private FlashSteps() {}

    /** Returns the next step of an update that the host has been offered and cleared for. */
    public static Action prepare(HostContext context, Host host, Action poll) {
        Flash flash = requireNonNull(context.draft.build().activeFlash());
        Profile.Image file = requireNonNull(FirmwareSync.file(host, flash.plan()));
        // No host is drained for a BMC that could not take the file.
        boolean asked = context.situation.record().has(Mark.ASKS_FOR_TURN)
                || context.draft.build().hasTurnFor(Purpose.FLASH);
        Action first = asked ? null : awaitReadiness(context, flash, file, poll);
        if (first == null) first = Reboots.awaitTurn(context, host, Purpose.FLASH, poll);
        if (first != null) return first;
        if (flash.plan().part() == FirmwareSpec.Part.BIOS && context.draft.power != Power.OFF) {
            if (flash.step() == Step.OFFERED) first = awaitReadiness(context, flash, file, poll);
            if (first != null) return first;
            context.draft.flash(flash.at(Step.STOPPING));
            return Reboots.shutDown(context, host, poll);
        }
        if (context.draft.marks.remove(Mark.SWITCHING)) {
            context.draft.failure = null;
            return context.restart();
        }
        first = awaitReadiness(context, flash, file, poll);
        if (first != null) return first;
        UpdateCheck ready = requireNonNull(context.bmc.readings().update());
        context.draft.flash(flash.uploading(
                new Flash.Upload(ready.upload(), requireNonNull(ready.status()).baseline())));
        return context.restart();
    }

    /** Returns the next step towards knowing that the BMC could take the file, or null once it has just said so. */
    private static @Nullable Action awaitReadiness(HostContext context, Flash flash, Profile.Image file, Action poll) {
        context.show(
                Phase.PENDING,
                null,
                Reason.FLASHING,
                "Waiting for the BMC to be ready for the " + flash.plan().part() + "'s firmware.");
        Finding git = context.situation.daemon().git();
        if (git != null && flash.step() == Step.STOPPING) return backOut(context, flash);
        if (git != null) context.show(Phase.PENDING, null, git);
        if (git != null || !(context.situation.daemon().firmware().apply(file) instanceof ImageState.Verified))
            return context.suspend(poll);
        UpdateCheck check = context.bmc.readings().update();
        Action ask = poll instanceof Action.Request
                ? poll
                : BmcPolling.ask(context, new Action.CheckUpdate(flash.plan().part(), file));
        if (check == null
                || !check.unsent()
                || check.at().isBefore(context.situation.observed().since())) return ask;
        UpdateStatus status = check.status();
        if (check.state() == State.NONE) return context.past(check.at().plus(BmcPolling.RECENT)) ? ask : null;
        if (status != null && status.state() == State.FAILED) return FlashWatch.end(context, flash, status.detail());
        Policy.Timeouts limits = context.policy.timeouts();
        if (context.past(check.since().plus(status == null ? limits.bmc() : limits.firmware())))
            return FlashWatch.end(
                    context,
                    flash,
                    "Nothing was flashed. "
                            + (check.fault() != null
                                    ? check.fault().detail()
                                    : "The BMC is busy with another update."));
        return context.at(check.at().plus(BmcPolling.requestTimeout(context.policy)), ask);
    }

    /** Returns the next step of an update whose upload is on record. */
    public static Action watch(HostContext context, Host host, Flash flash) {
        FlashWatch.show(context, flash);
        FlashRules.Verdict verdict = FlashRules.judge(context, host, flash);
        if (verdict instanceof FlashRules.Allowed allowed)
            return BmcPolling.ask(context, new Action.FlashFirmware(allowed));
        if (verdict == Obstacle.MAY_HAVE_BEEN_SENT) return FlashWatch.advance(context, host, flash);
        if (context.past(context.after(context.policy.timeouts().bmc()))) return backOut(context, flash);
        Instant limit = context.after(context.policy.timeouts().bmc());
        return switch ((Obstacle) verdict) {
            case MACHINE_UNKNOWN -> HostContext.by(limit, BmcIdentity.identify(context));
            case POWER_UNKNOWN -> HostContext.by(limit, PowerSwitching.watch(context));
            case NOT_PUSHED -> Action.Simple.SYNC;
            default -> backOut(context, flash);
        };
    }

    /** Goes back to before an upload that is known not to have been made. */
    private static Action backOut(HostContext context, Flash flash) {
        if (flash.plan().part() == FirmwareSpec.Part.BIOS) Reboots.owePower(context.draft);
        context.draft.flash(flash.plan().part(), null);
        return context.restart();
    }
}
