package ingot.decide.power;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.Action.Stop;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Target;
import ingot.status.report.BmcFault;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings a machine to a power state by reading, commanding and reading again. That way a lost reply never makes ingot
 * repeat a command that worked.
 */
public final class PowerSwitching {
    private PowerSwitching() {}

    /** Whether a recent reading shows the target state. */
    public static boolean reached(HostContext context, Power target) {
        BmcView.Seen<Power> power = context.bmc.power();
        return power != null && power.value() == target && power.within(BmcPolling.RECENT, context.now);
    }

    /** Whether a stop has begun that can't be taken back: the BMC accepted a shutdown, or was told to cut the power. */
    static boolean begun(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        return sent != null
                && sent.command() instanceof Stop
                && (sent.fault() == null || sent.command() == Stop.FORCE_OFF);
    }

    /**
     * Whether {@code timeouts.shutdown} has passed since the BMC accepted, or first rejected, a request to shut down.
     * The result is also true once the BMC has been told to cut the power.
     */
    static boolean hadItsTime(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        return sent != null
                && (sent.command() == Stop.FORCE_OFF
                        || (askedToShutDown(sent) && context.past(shutdownEnds(context, sent))));
    }

    /** Whether the time to shut down is over, and the BMC has not been told to cut the power yet. */
    public static boolean ignoredShutdown(HostContext context) {
        return hadItsTime(context) && requireNonNull(context.bmc.sent()).command() != Stop.FORCE_OFF;
    }

    /** Whether the BMC has accepted a request to shut down, and the system still has time to follow it. */
    public static boolean isShuttingDown(HostContext context) {
        return begun(context) && !hadItsTime(context) && !reached(context, Power.OFF);
    }

    /** Whether the BMC has rejected every request to shut down, for the whole of {@code timeouts.shutdown}. */
    static boolean shutdownWasRejected(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        return sent != null && sent.fault() != null && askedToShutDown(sent) && hadItsTime(context);
    }

    private static boolean askedToShutDown(BmcView.Sent sent) {
        return sent.command() == Stop.SHUT_DOWN
                && (sent.fault() == null || sent.fault().kind() == BmcFault.Kind.REJECTED);
    }

    private static Instant shutdownEnds(HostContext context, BmcView.Sent sent) {
        return sent.since().plus(context.policy.timeouts().shutdown());
    }

    /**
     * Returns the time at which a change of power has failed. A system's time to shut down comes on top of
     * {@code timeouts.bmc}.
     */
    public static Instant deadline(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        Instant from = context.situation.observed().since();
        if (sent != null && askedToShutDown(sent)) from = Collections.max(List.of(from, shutdownEnds(context, sent)));
        if (sent != null && sent.command() == Stop.FORCE_OFF) from = Collections.max(List.of(from, sent.since()));
        // A machine that came on after ingot had given up would count as started by someone else, so the deadline waits
        // for a reading after the last command. While a power-on is in flight, the last command that has ended is the
        // boot override.
        boolean starting = sent != null
                && (sent.command() == Request.POWER_ON || (sent.command() instanceof Request && sent.fault() == null));
        if (sent != null && starting && context.bmc.power() == null) from = Collections.max(List.of(from, sent.at()));
        return from.plus(context.policy.timeouts().bmc());
    }

    public static boolean failed(HostContext context, Host host) {
        Finding trouble = BmcPolling.trouble(context, host);
        return context.past(deadline(context)) || (trouble != null && BmcPolling.definite(trouble.reason()));
    }

    /** Whether the BMC was told to cut the power, and its time for that has run out. */
    public static boolean overdue(HostContext context) {
        return context.bmc.sent() != null
                && context.bmc.sent().command() == Stop.FORCE_OFF
                && context.past(deadline(context));
    }

    /**
     * Returns the next step towards switching the machine off. If {@link StopRules} allows no stop, {@code refused}
     * turns the obstacle into the action to return.
     */
    public static Action off(HostContext context, Host host, Function<StopRules.Obstacle, Action> refused) {
        if (!reached(context, Power.ON)) return watch(context);
        StopRules.Verdict verdict = StopRules.judge(context, host);
        if (verdict instanceof StopRules.Allowed allowed)
            return due(context, allowed.how())
                    ? BmcPolling.ask(context, new Action.StopMachine(allowed))
                    : watch(context);
        if (verdict == StopRules.Obstacle.CLUSTER_UNKNOWN) return watch(context);
        if (verdict == StopRules.Obstacle.MACHINE_UNKNOWN) return BmcIdentity.identify(context);
        // Watching a shutdown harms nothing, so it need not wait for a fetch.
        if (verdict == StopRules.Obstacle.DAEMON_MAY_BE_STALE && begun(context) && !hadItsTime(context))
            return watch(context);
        return refused.apply((StopRules.Obstacle) verdict);
    }

    /** Notes that the machine is off. This spends any consent to cut the power, which is good for one stop. */
    public static void wentOff(HostContext context) {
        context.draft.marks.removeAll(List.of(Mark.START_UNWATCHED, Mark.BOOT_UNWATCHED));
        if (context.draft.cleared != null)
            context.draft.cleared = context.draft.cleared.without(target -> target.kind() == Target.Kind.FORCE_OFF);
        RetryRules.wentOff(context);
    }

    public static Finding didNotShutDown(HostContext context) {
        BmcView.Sent sent = context.bmc.sent();
        String within = Text.duration(context.policy.timeouts().shutdown());
        return new Finding(
                Reason.POWER_NEVER_WENT_OFF,
                sent != null && sent.fault() != null
                        ? "The machine is left running, since its BMC has rejected every request to shut it down for %s: %s"
                                .formatted(within, sent.fault().detail())
                        : "The system was asked to shut down, and still runs after %s. The machine is left running."
                                .formatted(within));
    }

    /**
     * Returns the next step towards switching the machine on. The boot override, if there is one, is set again before
     * every try, because BMCs let it lapse.
     */
    public static Action on(HostContext context, @Nullable Request wanted) {
        Request override = wanted == null ? BootOverrides.beforePlainStart(context) : wanted;
        BmcView.Sent sent = context.bmc.sent();
        if (override != null
                && sent != null
                && sent.command() == override
                && sent.fault() == null
                && reached(context, Power.OFF)) {
            return Request.POWER_ON;
        }
        Request command = override == null ? Request.POWER_ON : override;
        return reached(context, Power.OFF) && due(context, command) ? BmcPolling.ask(context, command) : watch(context);
    }

    private static boolean due(HostContext context, Action.Command command) {
        BmcView.Sent sent = context.bmc.sent();
        if (sent == null || (sent.command() == Stop.SHUT_DOWN && command != Stop.SHUT_DOWN)) return true;
        if (sent.command() == Stop.SHUT_DOWN && sent.fault() == null) return false;
        boolean answered = sent.fault() == null || askedToShutDown(sent);
        return context.past(
                sent.at().plus(answered ? BmcPolling.requestTimeout(context.policy) : pollInterval(context)));
    }

    public static Action watch(HostContext context) {
        BmcView.Seen<Power> power = context.bmc.power();
        Action read = BmcPolling.ask(context, Request.READ_POWER);
        return power == null
                ? read
                : context.at(power.at().plus(Durations.atMost(pollInterval(context), BmcPolling.RECENT)), read);
    }

    private static Duration pollInterval(HostContext context) {
        boolean stuck = context.draft.failure != null && context.draft.failure.outsideAttempt();
        return stuck ? context.policy.powerCheckEvery() : BmcPolling.quickInterval(context.policy);
    }

    /**
     * Says why the power did not change in time: the BMC's error if it gave one, or else that the machine did not
     * follow.
     */
    public static Finding diagnose(HostContext context, Host host, Power target) {
        BmcView.Sent sent = context.bmc.sent();
        Finding trouble = BmcPolling.trouble(context, host);
        if (trouble != null
                && (sent == null
                        || context.bmc.faults() >= BmcView.FAULTS_UNTIL_LOST
                        || BmcPolling.definite(trouble.reason()))) return trouble;
        if (sent != null && sent.fault() != null) return BmcPolling.finding(host, sent.fault());
        return new Finding(
                target == Power.ON ? Reason.POWER_NEVER_CAME_ON : Reason.POWER_NEVER_WENT_OFF,
                "The BMC was told to switch the machine %s, but did not report that within %s."
                        .formatted(
                                Text.camel(target.name(), false),
                                Text.duration(context.policy.timeouts().bmc())));
    }
}
