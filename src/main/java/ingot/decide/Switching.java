package ingot.decide;

import ingot.decide.Action.Request;
import ingot.decide.Action.Stop;
import ingot.fleet.Host;
import ingot.status.BmcFault;
import ingot.status.Finding;
import ingot.status.HostRecord.Mark;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Target;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Brings a machine to a power state: read, command, read again. A lost reply so never repeats a command that worked. */
final class Switching {
    private Switching() {}

    /** Whether a recent reading shows that state. */
    static boolean reached(Turn t, Power target) {
        BmcView.Seen<Power> power = t.bmc.power();
        return power != null && power.value() == target && power.within(BmcWatch.RECENT, t.now);
    }

    /** Whether the BMC has taken a command to stop, after which there is no turning back. */
    static boolean begun(Turn t) {
        BmcView.Sent sent = t.bmc.sent();
        return sent != null
                && sent.command() instanceof Stop
                && (sent.fault() == null || sent.command() == Stop.FORCE_OFF);
    }

    /** Whether {@code timeouts.shutdown} has passed since the BMC took, or first rejected, a request to shut down. */
    static boolean hadItsTime(Turn t) {
        BmcView.Sent sent = t.bmc.sent();
        return sent != null
                && (sent.command() == Stop.FORCE_OFF || (askedToShutDown(sent) && t.past(shutdownEnds(t, sent))));
    }

    /** Whether the BMC has rejected every request to shut down, for the whole of {@code timeouts.shutdown}. */
    static boolean shutdownWasRejected(Turn t) {
        BmcView.Sent sent = t.bmc.sent();
        return sent != null && sent.fault() != null && askedToShutDown(sent) && hadItsTime(t);
    }

    private static boolean askedToShutDown(BmcView.Sent sent) {
        return sent.command() == Stop.SHUT_DOWN
                && (sent.fault() == null || sent.fault().kind() == BmcFault.Kind.REJECTED);
    }

    private static Instant shutdownEnds(Turn t, BmcView.Sent sent) {
        return sent.since().plus(t.policy.timeouts().shutdown());
    }

    /** When a change of power has failed. A system's time to shut down comes on top of the BMC's. */
    static Instant deadline(Turn t) {
        BmcView.Sent sent = t.bmc.sent();
        Instant from = t.in.observed().since();
        if (sent != null && askedToShutDown(sent)) from = Collections.max(List.of(from, shutdownEnds(t, sent)));
        if (sent != null && sent.command() == Stop.FORCE_OFF) from = Collections.max(List.of(from, sent.since()));
        // A machine that came on after ingot had given up would count as somebody else's, so the last command is
        // followed up.
        // While it is on its way, the last one on record is the boot override.
        boolean starting = sent != null
                && (sent.command() == Request.POWER_ON || (sent.command() instanceof Request && sent.fault() == null));
        if (sent != null && starting && t.bmc.power() == null) from = Collections.max(List.of(from, sent.at()));
        return from.plus(t.policy.timeouts().bmc());
    }

    static boolean failed(Turn t, Host host) {
        Finding trouble = BmcWatch.trouble(t, host);
        return t.past(deadline(t)) || (trouble != null && BmcWatch.definite(trouble.reason()));
    }

    /** Whether the BMC was told to cut the power, and has had its time for that. */
    static boolean overdue(Turn t) {
        return t.bmc.sent() != null && t.bmc.sent().command() == Stop.FORCE_OFF && t.past(deadline(t));
    }

    /** The next step towards off, or what {@code refused} makes of the obstacle if {@link StopRules} allows no stop. */
    static Action off(Turn t, Host host, Function<StopRules.Obstacle, Action> refused) {
        if (!reached(t, Power.ON)) return watch(t);
        StopRules.Verdict verdict = StopRules.judge(t, host);
        if (verdict instanceof StopRules.Allowed allowed)
            return due(t, allowed.how()) ? BmcWatch.ask(t, new Action.StopMachine(allowed)) : watch(t);
        if (verdict == StopRules.Obstacle.MACHINE_UNKNOWN) return BmcIdentity.identify(t);
        // Watching a shutdown harms nothing, and needs no word from Git.
        if (verdict == StopRules.Obstacle.DAEMON_MAY_BE_STALE && begun(t) && !hadItsTime(t)) return watch(t);
        return refused.apply((StopRules.Obstacle) verdict);
    }

    /** Consent to cut the power is for one stop. */
    static void wentOff(Turn t) {
        t.r.marks.removeAll(List.of(Mark.START_UNWATCHED, Mark.BOOT_UNWATCHED));
        if (t.r.cleared != null) t.r.cleared = t.r.cleared.without(target -> target.kind() == Target.Kind.FORCE_OFF);
    }

    static Finding didNotShutDown(Turn t) {
        BmcView.Sent sent = t.bmc.sent();
        String within = Text.duration(t.policy.timeouts().shutdown());
        return new Finding(
                Reason.POWER_NEVER_WENT_OFF,
                sent != null && sent.fault() != null
                        ? "The machine is left running, since its BMC has rejected every request to shut it down for %s: %s"
                                .formatted(within, sent.fault().detail())
                        : "The system was asked to shut down, and still runs after %s. The machine is left running."
                                .formatted(within));
    }

    /** The override, if there is one, is set again before every try, since BMCs let it lapse. */
    static Action on(Turn t, @Nullable Request override) {
        BmcView.Sent sent = t.bmc.sent();
        if (override != null
                && sent != null
                && sent.command() == override
                && sent.fault() == null
                && reached(t, Power.OFF)) {
            return Request.POWER_ON;
        }
        Request command = override == null ? Request.POWER_ON : override;
        return reached(t, Power.OFF) && due(t, command) ? BmcWatch.ask(t, command) : watch(t);
    }

    private static boolean due(Turn t, Action.Command command) {
        BmcView.Sent sent = t.bmc.sent();
        if (sent == null || (sent.command() == Stop.SHUT_DOWN && command != Stop.SHUT_DOWN)) return true;
        if (sent.command() == Stop.SHUT_DOWN && sent.fault() == null) return false;
        boolean answered = sent.fault() == null || askedToShutDown(sent);
        return t.past(sent.at().plus(answered ? BmcWatch.requestTimeout(t.policy) : glance(t)));
    }

    private static Action watch(Turn t) {
        BmcView.Seen<Power> power = t.bmc.power();
        Action read = BmcWatch.ask(t, Request.READ_POWER);
        return power == null ? read : t.at(power.at().plus(Durations.atMost(glance(t), BmcWatch.RECENT)), read);
    }

    private static Duration glance(Turn t) {
        boolean stuck = t.r.failure != null && t.r.failure.outsideAttempt();
        return stuck ? t.policy.powerCheckEvery() : BmcWatch.glance(t.policy);
    }

    /** Why the deadline passed: the BMC's own error if it gave one, else the machine. */
    static Finding diagnose(Turn t, Host host, Power target) {
        BmcView.Sent sent = t.bmc.sent();
        Finding trouble = BmcWatch.trouble(t, host);
        if (trouble != null
                && (sent == null || t.bmc.faults() >= BmcView.PATIENCE || BmcWatch.definite(trouble.reason())))
            return trouble;
        if (sent != null && sent.fault() != null) return BmcWatch.finding(host, sent.fault());
        return new Finding(
                target == Power.ON ? Reason.POWER_NEVER_CAME_ON : Reason.POWER_NEVER_WENT_OFF,
                "The BMC was told to switch it %s, but did not report that within %s."
                        .formatted(
                                Text.camel(target.name(), false),
                                Text.duration(t.policy.timeouts().bmc())));
    }
}
