package ingot.decide;

import ingot.decide.Action.Request;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.BmcFault;
import ingot.status.Condition;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Rotation;
import ingot.status.Stage;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a BMC is asked, and what its answers and its silence mean. */
public final class BmcWatch {
    /** Well over the five minutes for which some BMCs lock an account, and which each further try begins anew. */
    static final Duration LOGIN_HOLD = Duration.ofMinutes(15);
    /** No command is sent on an older reading. */
    static final Duration RECENT = Duration.ofSeconds(15);

    private static final Duration AFTERMATH = Duration.ofMinutes(1);

    /** A check begins this early, so that its answer, and a remedy, fall within the interval. */
    private static final Duration LEAD = Duration.ofSeconds(3);

    private BmcWatch() {}

    /** How long one request may take: ten fit into the stage's deadline. */
    public static Duration requestTimeout(Policy policy) {
        return Durations.clamp(policy.timeouts().bmc().dividedBy(10), Duration.ofSeconds(1), Duration.ofSeconds(60));
    }

    /** Whether a login now could lock the account. */
    public static boolean loginHeld(@Nullable String refusedLogin, BmcView bmc, Instant now) {
        return bmc.secret().equals(refusedLogin) && now.isBefore(bmc.askedAt().plus(LOGIN_HOLD));
    }

    /** Records which password the BMC is offered. The tries after a hold stay out of the record, or each would be a commit. */
    static void noteRotation(Turn t) {
        Host host = t.in.desired().hosts().get(t.in.name());
        if (host == null || t.bmc.secret().isEmpty()) return;
        Rotation.Step step = t.bmc.secret().equals(t.r.refusedLogin)
                ? null
                : t.bmc.passwords().step();
        t.r.rotation = step == null ? null : new Rotation(t.bmc.secret(), step);
        t.condition(
                Condition.PASSWORD_CURRENT,
                step == Rotation.Step.ON_PREVIOUS
                        ? new Finding(
                                Reason.BMC_HAS_PREVIOUS_PASSWORD,
                                "Its BMC still has the previous password of the secret %s."
                                        .formatted(host.bmc().credentials()))
                        : null);
    }

    /** How often a machine is looked at while its power is expected to change. */
    static Duration glance(Policy policy) {
        return Durations.clamp(policy.timeouts().bmc().dividedBy(50), Duration.ofMillis(200), Duration.ofSeconds(2));
    }

    /** Takes the latest readings into the record, and gives the next routine request or the wait for it. */
    static Action routine(Turn t, Host host) {
        BmcView bmc = t.bmc;
        Finding trouble = trouble(t, host);
        if (trouble != null && (bmc.faults() >= BmcView.PATIENCE || definite(trouble.reason()))) {
            t.condition(Condition.BMC_REACHABLE, trouble);
            t.r.power = Power.UNKNOWN;
            OwnWork.bmcIsAway(t);
        } else if (trouble == null && bmc.power() != null && bmc.inventory() != null) {
            t.condition(Condition.BMC_REACHABLE, null);
            t.r.reach(Milestone.BMC_REACHED);
            Inspection.take(t, bmc.inventory().value());
            // A reading from before the last attempt's end says nothing of what the installer did then.
            if (bmc.power().within(RECENT, t.now)) {
                if (t.r.power == Power.OFF && bmc.power().value() == Power.ON) OwnWork.forget(t);
                t.r.power = bmc.power().value();
            }
        }
        // This counts even before the inventory has been read, since the machine may be on again by then.
        if (Switching.reached(t, Power.OFF)) {
            t.r.marks.remove(Mark.POWERED_BY_INGOT);
            Switching.wentOff(t);
            Failures.wentOff(t);
        }
        if (bmc.power() == null) return ask(t, Request.READ_POWER);
        if (bmc.inventory() == null || !bmc.inventory().within(Inspection.INVENTORY_LIFE, t.now))
            return ask(t, Request.READ_INVENTORY);
        boolean switchingItselfOff = t.r.power == Power.ON
                && t.r.attempt != null
                && Attempts.parting(t.r, t.r.attempt) == Reply.Simple.POWER_OFF
                && !t.past(t.after(AFTERMATH));
        Duration every = t.policy.powerCheckEvery();
        every = every.minus(Durations.atMost(every.dividedBy(20), LEAD));
        if (switchingItselfOff) every = Durations.atMost(glance(t.policy).multipliedBy(2), every);
        return t.at(bmc.power().at().plus(every), ask(t, Request.READ_POWER));
    }

    /** The next reading of the power, for a host of which nothing else is watched. */
    static Action powerOnly(Turn t) {
        BmcView.Seen<Power> power = t.bmc.power();
        Action read = ask(t, Request.READ_POWER);
        return power == null ? read : t.at(power.at().plus(t.policy.powerCheckEvery()), read);
    }

    /** The request, once the secret, the login hold and the back-off allow it. */
    static Action ask(Turn t, Action request) {
        BmcView bmc = t.bmc;
        if (bmc.secretMissing() != null) return Action.Simple.REST;
        if (bmc.secret().equals(t.r.refusedLogin)) {
            Ruling ruling = t.in.standing().ruling();
            if (t.r.failure != null && t.r.failure.reason() == Reason.BMC_AUTH_REFUSED) {
                if (ruling == null || ruling.kind() == Ruling.Kind.DEFER) return Action.Simple.REST;
                if (ruling.notBefore() != null && !t.past(t.monotonic(ruling.notBefore())))
                    return new Action.Wait(t.monotonic(ruling.notBefore()));
            }
            return t.at(bmc.askedAt().plus(LOGIN_HOLD), request);
        }
        if (bmc.faults() == 0) return request;
        boolean needed = t.r.phase == Phase.PENDING || t.r.phase == Phase.PROVISIONING;
        Duration most = needed ? requestTimeout(t.policy).dividedBy(2) : t.policy.powerCheckEvery();
        Duration pause = glance(t.policy)
                .multipliedBy(1L << Math.min(bmc.faults() - 1, 16))
                .dividedBy(2);
        return t.at(bmc.askedAt().plus(Durations.atMost(pause, most)), request);
    }

    /** The host can't go on until its BMC answers. Each {@code timeouts.bmc} without that, or each refused login, is a try. */
    static Action awaitAnswer(Turn t, Host host, Action poll) {
        Finding trouble = trouble(t, host);
        Failure failure = t.r.failure;
        boolean failed = failure != null && failure.missed() == Milestone.BMC_REACHED;
        if (trouble != null && trouble.reason() == Reason.SECRET_MISSING) {
            t.show(Phase.BLOCKED, Stage.BMC, trouble);
            return poll;
        }
        if (trouble != null && t.bmc.fault() != null) {
            Instant began = t.bmc.faultSince().isAfter(t.in.observed().since())
                    ? t.bmc.faultSince()
                    : t.in.observed().since();
            boolean tryIsOver = trouble.reason() == Reason.BMC_AUTH_REFUSED
                    ? t.bmc.news()
                    : t.bmc.news() && t.past(began.plus(t.policy.timeouts().bmc()));
            if (tryIsOver || (!failed && definite(trouble.reason())))
                return Failures.outsideAttempt(t, host, trouble, Milestone.BMC_REACHED);
        }
        Condition lost = t.r.build().condition(Condition.BMC_REACHABLE);
        if (failed) Failures.show(t);
        else if (trouble != null) t.show(Phase.PENDING, Stage.BMC, trouble);
        else if (lost != null && t.r.reason == lost.reason())
            t.show(Phase.PENDING, Stage.BMC, lost.reason(), lost.message());
        else
            t.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHECKING_BMC,
                    "Waiting for the BMC at " + host.bmc().address() + " to answer.");
        return poll;
    }

    /** What is wrong with the BMC as of its last request, if anything. */
    static @Nullable Finding trouble(Turn t, Host host) {
        if (t.bmc.secretMissing() != null) return new Finding(Reason.SECRET_MISSING, t.bmc.secretMissing());
        if (t.bmc.secret().equals(t.r.refusedLogin)) {
            return new Finding(
                    Reason.BMC_AUTH_REFUSED,
                    "The BMC at %s refused the login in the secret %s%s."
                            .formatted(
                                    host.bmc().address(),
                                    host.bmc().credentials(),
                                    t.bmc.passwords().previous() == null ? "" : ", with either password"));
        }
        return t.bmc.fault() == null ? null : finding(host, t.bmc.fault());
    }

    static Finding finding(Host host, BmcFault fault) {
        return new Finding(Reason.of(fault.kind()), "BMC " + host.bmc().address() + ": " + fault.detail());
    }

    /** No lost packet looks like these. */
    static boolean definite(Reason reason) {
        return reason == Reason.SECRET_MISSING
                || reason == Reason.BMC_AUTH_REFUSED
                || reason == Reason.BMC_TLS_UNTRUSTED
                || reason == Reason.BMC_SYSTEM_NOT_FOUND;
    }
}
