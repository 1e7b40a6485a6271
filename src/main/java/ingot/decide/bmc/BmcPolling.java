package ingot.decide.bmc;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.CallReply;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.attempt.AttemptSteps;
import ingot.decide.failure.FailureAction;
import ingot.decide.failure.RetryRules;
import ingot.decide.power.PowerSwitching;
import ingot.decide.record.InventoryMerge;
import ingot.decide.record.OwnActions;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.report.BmcFault;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Decides when a BMC is asked, and what its answers and its silence mean. */
public final class BmcPolling {
    /**
     * The pause after a refused login. Some BMCs lock an account for five minutes, and each further try begins the lock
     * anew, so the pause is well over that.
     */
    public static final Duration LOGIN_PAUSE = Duration.ofMinutes(15);
    /** No command is sent if the last reading of the power is older than this. */
    public static final Duration RECENT = Duration.ofSeconds(15);

    private static final Duration SELF_POWER_OFF_WITHIN = Duration.ofMinutes(1);

    /** A power check begins this much early, so that its answer and any correction fall within the interval. */
    private static final Duration LEAD = Duration.ofSeconds(3);

    private BmcPolling() {}

    /** Returns how long one request may take. Ten requests normally fit into {@code timeouts.bmc}. */
    public static Duration requestTimeout(Policy policy) {
        return Durations.clamp(policy.timeouts().bmc().dividedBy(10), Duration.ofSeconds(1), Duration.ofSeconds(60));
    }

    /** Whether logins are paused, because another one now could lock the account. */
    public static boolean loginPaused(@Nullable String refusedLogin, BmcView bmc, Instant now) {
        return bmc.secret().equals(refusedLogin) && now.isBefore(bmc.askedAt().plus(LOGIN_PAUSE));
    }

    /** Returns how often the power is read while it is expected to change. */
    public static Duration quickInterval(Policy policy) {
        return Durations.clamp(policy.timeouts().bmc().dividedBy(50), Duration.ofMillis(200), Duration.ofSeconds(2));
    }

    /** Takes the latest readings into the record, and returns the next routine request or the wait for it. */
    public static Action routine(HostContext context, Host host) {
        BmcView bmc = context.bmc;
        Finding trouble = trouble(context, host);
        if (trouble != null && (bmc.faults() >= BmcView.FAULTS_UNTIL_LOST || definite(trouble.reason()))) {
            context.condition(Condition.BMC_REACHABLE, trouble);
            context.draft.power = Power.UNKNOWN;
            OwnActions.bmcIsAway(context);
        } else if (trouble == null && bmc.power() != null && bmc.inventory() != null) {
            context.condition(Condition.BMC_REACHABLE, null);
            context.draft.reach(Milestone.BMC_REACHED);
            InventoryMerge.take(context, bmc.inventory().value());
            // An old reading may predate the end of the last attempt, and says nothing of what the installer did then.
            if (bmc.power().within(RECENT, context.now)) {
                if (context.draft.power == Power.OFF && bmc.power().value() == Power.ON) OwnActions.forget(context);
                if (context.draft.power == Power.UNKNOWN && bmc.power().value() == Power.ON)
                    OwnActions.forgetWrite(context);
                context.draft.power = bmc.power().value();
            }
        }
        // A reading of "off" counts even before the inventory has been read, since the machine may be on again by then.
        if (PowerSwitching.reached(context, Power.OFF)) {
            context.draft.marks.remove(Mark.POWERED_BY_INGOT);
            PowerSwitching.wentOff(context);
        }
        if (bmc.power() == null) return ask(context, Request.READ_POWER);
        if (bmc.inventory() == null || !bmc.inventory().within(InventoryMerge.INVENTORY_LIFE, context.now))
            return ask(context, Request.READ_INVENTORY);
        boolean switchingItselfOff = context.draft.power == Power.ON
                && context.draft.attempt != null
                && AttemptSteps.lastOrder(context.draft, context.draft.attempt) == CallReply.Simple.POWER_OFF
                && !context.past(context.after(SELF_POWER_OFF_WITHIN));
        Duration every = context.policy.powerCheckEvery();
        every = every.minus(Durations.atMost(every.dividedBy(20), LEAD));
        if (switchingItselfOff)
            every = Durations.atMost(quickInterval(context.policy).multipliedBy(2), every);
        return context.at(bmc.power().at().plus(every), ask(context, Request.READ_POWER));
    }

    /** Returns the next reading of the power, for a host of which ingot watches nothing else. */
    public static Action powerOnly(HostContext context) {
        BmcView.Seen<Power> power = context.bmc.power();
        Action read = ask(context, Request.READ_POWER);
        return power == null ? read : context.at(power.at().plus(context.policy.powerCheckEvery()), read);
    }

    /** Returns the request, or a wait until the secret, the pause after a refused login and the back-off allow it. */
    public static Action ask(HostContext context, Action request) {
        BmcView bmc = context.bmc;
        if (bmc.secretMissing() != null) return Action.Simple.REST;
        if (bmc.secret().equals(context.draft.refusedLogin)) {
            FailureAction failureAction = context.situation.constraints().failureAction();
            if (context.draft.failure != null && context.draft.failure.reason() == Reason.BMC_AUTH_REFUSED) {
                if (failureAction == null || failureAction.kind() == FailureAction.Kind.DEFER)
                    return Action.Simple.REST;
                if (failureAction.notBefore() != null && !context.past(context.monotonic(failureAction.notBefore())))
                    return new Action.Wait(context.monotonic(failureAction.notBefore()));
            }
            return context.at(bmc.askedAt().plus(LOGIN_PAUSE), request);
        }
        if (bmc.faults() == 0) return request;
        boolean needed = context.draft.phase == Phase.PENDING || context.draft.phase == Phase.PROVISIONING;
        Duration most = needed ? requestTimeout(context.policy).dividedBy(2) : context.policy.powerCheckEvery();
        Duration pause = quickInterval(context.policy)
                .multipliedBy(1L << Math.min(bmc.faults() - 1, 16))
                .dividedBy(2);
        return context.at(bmc.askedAt().plus(Durations.atMost(pause, most)), request);
    }

    /**
     * Waits for the BMC of a host that can't go on without it. Each {@code timeouts.bmc} without an answer uses up a
     * try, and so does each refused login.
     */
    public static Action awaitAnswer(HostContext context, Host host, Action poll) {
        Finding trouble = trouble(context, host);
        Failure failure = context.draft.failure;
        boolean failed = failure != null && failure.missed() == Milestone.BMC_REACHED;
        if (trouble != null && trouble.reason() == Reason.BMC_PASSWORD_EXPIRED && PasswordRules.isAhead(context)) {
            context.show(
                    Phase.PENDING, Stage.BMC, Reason.CHECKING_BMC, "The BMC demands a new password, which ingot sets.");
            return poll;
        }
        if (trouble != null && trouble.reason().kind == Reason.Kind.OURS) {
            context.show(Phase.BLOCKED, Stage.BMC, trouble);
            return poll;
        }
        if (trouble != null && context.bmc.fault() != null) {
            Instant began = context.bmc
                            .faultSince()
                            .isAfter(context.situation.observed().since())
                    ? context.bmc.faultSince()
                    : context.situation.observed().since();
            boolean tryIsOver = trouble.reason() == Reason.BMC_AUTH_REFUSED
                    ? context.bmc.news()
                    : context.bmc.news()
                            && context.past(began.plus(context.policy.timeouts().bmc()));
            if (tryIsOver || (!failed && definite(trouble.reason())))
                return RetryRules.failOutsideAttempt(context, host, trouble, Milestone.BMC_REACHED);
        }
        Condition lost = context.draft.build().condition(Condition.BMC_REACHABLE);
        if (failed) RetryRules.show(context);
        else if (trouble != null) context.show(Phase.PENDING, Stage.BMC, trouble);
        else if (lost != null && context.isShowing(lost.reason()))
            context.show(Phase.PENDING, Stage.BMC, lost.reason(), lost.message());
        else
            context.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHECKING_BMC,
                    "Waiting for the BMC at " + host.bmc().address() + " to answer.");
        return poll;
    }

    /** Returns what was wrong with the BMC at its last request, or null if nothing was. */
    public static @Nullable Finding trouble(HostContext context, Host host) {
        if (context.bmc.secretMissing() != null) return new Finding(Reason.SECRET_MISSING, context.bmc.secretMissing());
        if (context.bmc.secret().equals(context.draft.refusedLogin)) {
            return new Finding(
                    Reason.BMC_AUTH_REFUSED,
                    "The BMC at %s refused the login in the secret '%s'%s."
                            .formatted(
                                    host.bmc().address(),
                                    host.bmc().credentials(),
                                    context.bmc.passwords().previous() == null ? "" : ", with either password"));
        }
        return context.bmc.fault() == null ? null : finding(host, context.bmc.fault());
    }

    public static Finding finding(Host host, BmcFault fault) {
        return new Finding(Reason.of(fault.kind()), "BMC " + host.bmc().address() + ": " + fault.detail());
    }

    /** Whether one such fault is proof enough, because no lost packet could cause it. */
    public static boolean definite(Reason reason) {
        return reason == Reason.SECRET_MISSING
                || reason == Reason.BMC_PASSWORD_EXPIRED
                || reason == Reason.BMC_AUTH_REFUSED
                || reason == Reason.BMC_TLS_UNTRUSTED
                || reason == Reason.BMC_SYSTEM_NOT_FOUND;
    }
}
