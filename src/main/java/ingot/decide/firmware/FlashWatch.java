package ingot.decide.firmware;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.bmc.UpdateCheck;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.power.PowerSwitching;
import ingot.decide.power.Reboots;
import ingot.decide.record.InventoryMerge;
import ingot.fleet.FirmwareSpec.Part;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Disruption;
import ingot.status.host.Flash;
import ingot.status.host.Flash.Step;
import ingot.status.host.HostRecord;
import ingot.status.report.BmcFault;
import ingot.status.report.Inventory;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Follows a firmware update from the moment that the BMC may have the file. The update is done only when the inventory
 * shows its version. A BMC that does not answer may be restarting, so its silence ends nothing.
 */
final class FlashWatch {

    /** After this many uploads that never arrived, the cause is unlikely to be an accident. */
    private static final int MOST_UNHEARD = 3;

    private final HostContext context;
    private final Host host;
    private final Flash flash;
    private final Part part;
    private final Policy.Timeouts limits;

    /** The BMC's last answer about this upload, or null if this process has had none. */
    private final @Nullable UpdateCheck check;

    private final @Nullable State state;

    private FlashWatch(HostContext context, Host host, Flash flash) {
        this.context = context;
        this.host = host;
        this.flash = flash;
        this.part = flash.plan().part();
        this.limits = context.policy.timeouts();
        UpdateCheck last = context.bmc.readings().update();
        this.check = last != null
                        && last.upload().equals(requireNonNull(flash.upload()).id())
                ? last
                : null;
        this.state = check == null ? null : check.state();
    }

    static Action advance(HostContext context, Host host, Flash flash) {
        return new FlashWatch(context, host, flash).advance();
    }

    private Action advance() {
        Flash.Failed overdue = flash.failure();
        boolean sameBmc = flash.plan().bmc().equals(host.bmc().address().toString());
        if (overdue != null && RetryRules.retriedSince(context, overdue.retry()) && (check != null || !sameBmc)) {
            if (state != State.RUNNING) return end(context, flash, "A person has ended the wait.", overdue.retry());
            return overdue(
                    "The BMC says that it is still writing, so a retry changes nothing. If its task hangs, restart the BMC by hand.");
        }
        Action next = sameBmc ? step() : Action.Simple.REST;
        if (next == Action.Simple.AGAIN || flash.failure() != null) return next;
        if (!context.past(context.after(limits.firmware())))
            return HostContext.by(context.after(limits.firmware()), next);
        return overdue("The update has not ended within " + Text.duration(limits.firmware())
                + ". ingot leaves the power alone until it has.");
    }

    private Action overdue(String why) {
        context.draft.flash(flash.failing(new Flash.Failed(why, RetryRules.lastRetry(context))));
        return Action.Simple.AGAIN;
    }

    private Action step() {
        UpdateStatus status = check == null ? null : check.status();
        if (status != null && status.task() != null && !status.task().equals(flash.task())) {
            context.draft.flash(flash.watching(status.task()));
            return Action.Simple.AGAIN;
        }
        if (status != null && state == State.FAILED && !showsVersion()) return end(context, flash, status.detail());
        if (flash.step() != Step.SETTLING
                && showsVersion()
                && isOver()
                && (part == Part.BMC || flash.step() == Step.APPLYING)) return moveTo(Step.SETTLING);
        Action next = switch (flash.step()) {
            case WRITING -> awaitTask();
            case ACTIVATING -> activate();
            case APPLYING -> awaitVersion();
            case SETTLING -> settle();
            default -> throw new IllegalStateException("no upload is on record");
        };
        return next != null ? next : read();
    }

    private @Nullable Action awaitTask() {
        if (state == null) return null;
        boolean bios = part == Part.BIOS;
        // Many BMCs restart by themselves, and are given the time for that.
        return switch (state) {
            case WRITTEN, FAILED ->
                bios || (steadyFor(limits.bmc()) && showsOldVersion()) ? moveTo(Step.ACTIVATING) : null;
            case WAITING -> bios && steadyFor(limits.bmc()) ? moveTo(Step.ACTIVATING) : null;
            case NONE -> steadyFor(limits.bmc()) ? moveTo(bios ? Step.ACTIVATING : Step.APPLYING) : null;
            // Nothing shows that the BMC has stopped writing, so it gets far longer than any is known to need.
            case UNKNOWN -> steadyFor(limits.firmware().dividedBy(4)) ? moveTo(Step.ACTIVATING) : null;
            case RUNNING -> null;
        };
    }

    private @Nullable Action activate() {
        if (part == Part.BMC) {
            BmcView.Sent sent = context.bmc.sent();
            if (sent != null && sent.command() == Request.RESTART_BMC) {
                BmcFault fault = sent.fault();
                if (fault == null || fault.kind() == BmcFault.Kind.REJECTED) return moveTo(Step.APPLYING);
                // Only a busy BMC has surely not obeyed. Any other gets the time to restart before it is asked again.
                if (!context.past(sent.at().plus(fault.kind() == BmcFault.Kind.BUSY ? interval() : limits.bmc())))
                    return null;
            }
            return isOver() && showsOldVersion()
                    ? context.onceCurrent(BmcPolling.ask(context, Request.RESTART_BMC))
                    : null;
        }
        if (PowerSwitching.reached(context, Power.ON)) {
            context.draft.power = Power.ON;
            return moveTo(Step.APPLYING);
        }
        // A task that had been waiting may have begun since, and after a crash the machine may be in the midst of it.
        if (check == null || !isOver() || context.past(check.at().plus(interval()))) return null;
        return context.onceCurrent(PowerSwitching.on(context, null));
    }

    private @Nullable Action awaitVersion() {
        if (!isOver() || !showsOldVersion()) return null;
        boolean unheard = state == State.NONE && flash.task() == null;
        if (!context.past(context.after(unheard ? limits.firstBoot() : limits.firmware()))) return null;
        if (!unheard) return end(context, flash, "The BMC took the file, and still does not show the new version.");
        if (flash.unheard() + 1 >= MOST_UNHEARD)
            return end(context, flash, "The BMC has not received the file in " + MOST_UNHEARD + " tries.");
        // The BMC has no task for the file and the old version is still there, so nothing has been flashed yet.
        release(context, flash);
        context.draft.flash(flash.again());
        return context.restart();
    }

    /** A BMC that has restarted comes back unevenly, so the version must show in every reading for a while. */
    private @Nullable Action settle() {
        if (context.bmc.fault() != null || !isOver() || !showsVersion()) return moveTo(Step.APPLYING);
        BmcView.Seen<Inventory> inventory = requireNonNull(context.bmc.inventory());
        if (inventory.at().isBefore(context.after(interval().multipliedBy(2)))) return null;
        InventoryMerge.take(context, inventory.value());
        return end(context, flash, null);
    }

    private boolean isOver() {
        return state != null && state != State.RUNNING;
    }

    private boolean steadyFor(Duration time) {
        return check != null && !check.at().isBefore(check.since().plus(time));
    }

    /** Returns the version in a recent inventory of this very machine, or null if there is none. */
    private @Nullable String version() {
        BmcView.Seen<Inventory> inventory = context.bmc.inventory();
        boolean recent = inventory != null
                && context.bmc.fault() == null
                && inventory.within(interval().multipliedBy(4), context.now);
        return inventory != null && recent && !BmcIdentity.hasChanged(context, host)
                ? inventory.value().firmware().of(part)
                : null;
    }

    private boolean showsVersion() {
        return Versions.same(version(), flash.plan().version());
    }

    private boolean showsOldVersion() {
        return version() != null && !showsVersion();
    }

    private Duration interval() {
        return BmcPolling.requestTimeout(context.policy);
    }

    /** Reads the task and the inventory in turn, so that one that keeps failing does not hide the other. */
    private Action read() {
        Action task = BmcPolling.ask(context, new Action.ReadUpdate(requireNonNull(flash.upload()), flash.task()));
        if (check == null || context.past(check.at().plus(interval()))) return task;
        Instant next = check.at().plus(interval());
        BmcView.Seen<Inventory> inventory = context.bmc.inventory();
        boolean asked = context.bmc.fault() != null
                ? context.bmc.askedAt().isAfter(check.at())
                : inventory != null && !inventory.at().isBefore(check.at());
        return asked ? new Action.Wait(next) : HostContext.by(next, BmcPolling.ask(context, Request.READ_INVENTORY));
    }

    private Action moveTo(Step next) {
        context.draft.flash(flash.at(next));
        if (next == Step.ACTIVATING && part == Part.BIOS) {
            context.draft.marks.add(HostRecord.Mark.BIOS_UNTRIED);
            context.draft.departure = new Disruption(
                    Disruption.Purpose.FLASH,
                    Disruption.Step.RESTARTED,
                    context.draft.build().installId());
        }
        return context.restart();
    }

    /** Ends the update, as failed unless {@code failure} is null. */
    static Action end(HostContext context, Flash flash, @Nullable String failure) {
        return end(context, flash, failure, RetryRules.lastRetry(context));
    }

    private static Action end(HostContext context, Flash flash, @Nullable String failure, @Nullable String retry) {
        release(context, flash);
        context.draft.flash(
                flash.at(Step.ENDED).failing(failure == null ? null : new Flash.Failed(Text.plain(failure), retry)));
        return context.restart();
    }

    /** Sees to it that the host runs again, and gives its turn back once it does. */
    private static void release(HostContext context, Flash flash) {
        Disruption turn = context.draft.departure;
        // A host that is back runs already. Owing it power would keep it waiting for a shutdown that is long over.
        if (turn != null && turn.step() == Disruption.Step.BACK) return;
        if (flash.plan().part() == Part.BIOS && flash.step() != Step.OFFERED) Reboots.owePower(context.draft);
        else if (turn != null && turn.purpose() == Disruption.Purpose.FLASH) context.draft.departure = null;
    }

    static void show(HostContext context, Flash flash) {
        Flash.Plan plan = flash.plan();
        Flash.Failed overdue = flash.failure();
        Finding finding = overdue != null
                ? new Finding(Reason.FLASH_FAILED, overdue.message())
                : new Finding(
                        Reason.FLASHING,
                        (flash.step() == Step.WRITING
                                        ? "Flashing the %s from %s to %s."
                                        : "The %s had %s. Waiting for the BMC to show %s.")
                                .formatted(plan.part(), plan.from(), plan.version()));
        context.show(overdue == null ? Phase.PENDING : Phase.BLOCKED, null, finding);
        context.condition(Condition.FIRMWARE_CURRENT, finding);
    }
}
