package ingot.decide;

import ingot.decide.Action.Request;
import ingot.fleet.Host;
import ingot.status.BmcFault;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Brings a machine to a power state: read, command, read again. A lost reply so never repeats a command that worked. */
final class Switching {
    /** Some systems take over a minute to shut down. */
    private static final Duration LONGEST_SHUTDOWN = Duration.ofSeconds(90);

    private Switching() {}

    /** Whether a recent reading shows that state. */
    static boolean reached(Turn t, Power target) {
        BmcView.Seen<Power> power = t.bmc.power();
        return power != null && power.value() == target && power.within(BmcWatch.RECENT, t.now);
    }

    static Duration grace(Turn t) {
        return Durations.atMost(t.policy.timeouts().bmc().dividedBy(3), LONGEST_SHUTDOWN);
    }

    static Action off(Turn t, boolean gently) {
        BmcView.Sent sent = t.bmc.sent();
        boolean cannot = sent != null
                && (sent.command() == Request.POWER_OFF
                        || (sent.fault() != null
                                && sent.command() != Request.EJECT_MEDIA
                                && sent.fault().kind() == BmcFault.Kind.REJECTED));
        boolean ignored = sent != null
                && sent.command() == Request.SHUT_DOWN
                && sent.fault() == null
                && t.past(sent.at().plus(grace(t)));
        return command(t, gently && !cannot && !ignored ? Request.SHUT_DOWN : Request.POWER_OFF, Power.ON);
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
        return command(t, override == null ? Request.POWER_ON : override, Power.OFF);
    }

    private static Action command(Turn t, Request command, Power from) {
        BmcView.Seen<Power> power = t.bmc.power();
        if (power == null || !power.within(BmcWatch.RECENT, t.now)) return BmcWatch.ask(t, Request.READ_POWER);
        boolean stuck = t.r.failure != null && t.r.failure.outsideAttempt();
        Duration glance = stuck ? t.policy.powerCheckEvery() : BmcWatch.glance(t.policy);
        BmcView.Sent sent = t.bmc.sent();
        boolean due = sent == null
                || (sent.command() == Request.SHUT_DOWN && command != Request.SHUT_DOWN)
                || (sent.fault() != null && t.past(sent.at().plus(glance)))
                || (sent.fault() == null
                        && command != Request.SHUT_DOWN
                        && t.past(sent.at().plus(BmcWatch.requestTimeout(t.policy))));
        if (due && power.value() == from) return BmcWatch.ask(t, command);
        return t.at(power.at().plus(Durations.atMost(glance, BmcWatch.RECENT)), BmcWatch.ask(t, Request.READ_POWER));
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
