package ingot.decide.bmc;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.plan.Plan;
import ingot.fleet.BmcSpec;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord;
import ingot.status.host.PasswordRotation;
import ingot.status.host.PasswordRotation.Step;
import ingot.status.report.BmcFault;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives a BMC that still has a Secret's previous password the current one. Both are in the Secret, and the other is
 * tried whenever one is refused, so no crash or lost reply leaves ingot without a login.
 */
public final class PasswordRules implements BmcSetting {
    private static final int PROMPT_TRIES = 3;

    /**
     * Records which password the BMC is offered. The tries that follow a refusal of both passwords stay out of the
     * record, or each would cause a commit.
     */
    public static void note(HostContext context) {
        Host host = context.situation.desired().hosts().get(context.situation.name());
        if (host == null || context.bmc.secret().isEmpty()) return;
        Step step = context.bmc.secret().equals(context.draft.refusedLogin)
                ? null
                : context.bmc.passwords().step();
        String refusal = step == null ? null : refusal(context);
        context.draft.rotation = step == null ? null : new PasswordRotation(context.bmc.secret(), step, refusal);
        if (step == Step.ON_PREVIOUS && refusal == null && knowsNoMoreThanTheRecord(context)) return;
        context.condition(
                Condition.PASSWORD_CURRENT, step == Step.ON_PREVIOUS ? finding(context, host, refusal) : null);
    }

    /** Whether the condition is that of an earlier daemon, and this one has not heard from the BMC yet. */
    private static boolean knowsNoMoreThanTheRecord(HostContext context) {
        BmcView bmc = context.bmc;
        return bmc.fault() == null
                && bmc.power() == null
                && bmc.inventory() == null
                && bmc.passwords().change().tries() == 0
                && context.draft.conditions.stream()
                        .anyMatch(each -> each.reason() == Reason.BMC_HAS_PREVIOUS_PASSWORD);
    }

    private static @Nullable String refusal(HostContext context) {
        BmcPasswords.Change change = context.bmc.passwords().change();
        return change.refusal() == null && change.answered() >= BmcPasswords.MOST_ANSWERED && isOnPrevious(context)
                ? "The BMC said that it had taken the password, and still has the previous one."
                : change.refusal();
    }

    private static Finding finding(HostContext context, Host host, @Nullable String refusal) {
        if (refusal != null) return BmcPolling.finding(host, new BmcFault(BmcFault.Kind.PASSWORD_REFUSED, refusal));
        return new Finding(
                Reason.BMC_HAS_PREVIOUS_PASSWORD,
                "The BMC still has the previous password of the secret '%s'.%s"
                        .formatted(host.bmc().credentials(), whyUnchanged(context)));
    }

    private static String whyUnchanged(HostContext context) {
        BmcPasswords.Change change = context.bmc.passwords().change();
        if (!context.policy.changeBmcPasswords()) return "";
        if (!change.inGit())
            return " ingot sets only a password that is in the repository, and this one is under --secrets-dir.";
        if (mayBeAnotherBmc(context))
            return " It demands a new one, and until then can't show that it is the machine on record. If it is, set"
                    + " bmc.tls.fingerprint, or change the password by hand.";
        return change.trouble() == null
                ? ""
                : " ingot keeps trying to change it. The first try failed: " + change.trouble();
    }

    private static boolean isOnPrevious(HostContext context) {
        return context.bmc.passwords().step() == Step.ON_PREVIOUS;
    }

    /** Whether the BMC takes the login, but allows nothing else until the password is changed. */
    public static boolean isDemanded(HostContext context) {
        return context.bmc.fault() != null && context.bmc.fault().kind() == BmcFault.Kind.PASSWORD_EXPIRED;
    }

    /** Whether ingot is going to change the password. */
    static boolean isAhead(HostContext context) {
        return context.policy.changeBmcPasswords()
                && context.bmc.passwords().change().inGit()
                && isOnPrevious(context)
                && refusal(context) == null
                && !mayBeAnotherBmc(context);
    }

    /**
     * Whether a BMC that demands a password stands where the record knows a machine. It shows nothing to compare, so
     * only a pinned certificate can tell that it is still that machine's.
     */
    private static boolean mayBeAnotherBmc(HostContext context) {
        Host host = context.situation.desired().hosts().get(context.situation.name());
        boolean pinned = host != null && host.bmc().tls() instanceof BmcSpec.Trust.Fingerprint;
        return isDemanded(context) && !pinned && !context.draft.hardware.equals(Hardware.UNKNOWN);
    }

    /** Replaces an idle wait with the change of the password, if that is due. Otherwise returns {@code poll}. */
    public static Action whenIdle(HostContext context, Action poll) {
        Action change = poll instanceof Action.Wait || isDemanded(context) ? due(context) : null;
        return change == null ? poll : change;
    }

    private static @Nullable Action due(HostContext context) {
        BmcPasswords.Change change = context.bmc.passwords().change();
        Instant triedAt = change.triedAt();
        // Each try may cost a refused login.
        Duration pause = change.tries() < PROMPT_TRIES ? context.policy.powerCheckEvery() : BmcPolling.LOGIN_PAUSE;
        boolean answers = isDemanded(context) || (context.bmc.fault() == null && context.bmc.inventory() != null);
        if (!isAhead(context) || !answers || (triedAt != null && !context.past(triedAt.plus(pause)))) return null;
        // Only a fresh fetch shows that the repository still has the password which the BMC is about to get.
        if (context.situation.daemon().git() != null) return null;
        return context.situation.daemon().current() ? Action.Request.CHANGE_PASSWORD : Action.Simple.SYNC;
    }

    @Override
    public boolean declared(Host host) {
        return true;
    }

    /** Makes a host that waits for its install get the password first, so that the factory's does not last through it. */
    @Override
    public @Nullable Action next(HostContext context, Host host, Action poll) {
        boolean untried = context.bmc.passwords().change().triedAt() == null;
        return untried && context.isShowing(Reason.CHECKING_BMC) ? due(context) : null;
    }

    @Override
    public void forget(HostContext context) {}

    @Override
    public Plan.@Nullable Step plan(Policy policy, Host host, HostRecord before, HostRecord after) {
        PasswordRotation rotation = before.rotation();
        boolean due = policy.changeBmcPasswords()
                && rotation != null
                && rotation.step() == Step.ON_PREVIOUS
                && rotation.refusal() == null
                && after.phase() != Phase.EXCLUDED
                && !after.paused();
        return due
                ? new Plan.Step(
                        host.name(),
                        Plan.Verb.CHANGE_PASSWORD,
                        Plan.Certainty.MAY,
                        false,
                        null,
                        "The BMC has the previous password of the secret '"
                                + host.bmc().credentials() + "'.")
                : null;
    }
}
