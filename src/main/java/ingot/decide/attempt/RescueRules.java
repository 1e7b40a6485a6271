package ingot.decide.attempt;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.HostDecision;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Rescue;
import ingot.status.report.Call;
import org.jspecify.annotations.Nullable;

/** Says when a host needs its rescue system started, and watches that system for as long as the host is in rescue. */
public final class RescueRules {
    private RescueRules() {}

    public static boolean isDue(Host host, HostRecord record) {
        return isAsked(host) && record.rescue() == null && !MachineIdentity.hardwareChanged(host, record);
    }

    private static boolean isAsked(Host host) {
        return host.state() == Host.State.RESCUE && host.power() != Host.PowerWish.OFF;
    }

    /**
     * Forgets the rescue system once the document asks for none. A higher {@code reboot} asks for a new one only if the last
     * has ended, since one push may raise it for the whole fleet while someone is in the middle of a repair.
     */
    public static void noteDocument(HostContext context, Host host) {
        boolean raised = isAsked(host) && host.reboot() > context.draft.reboot;
        if (raised) context.draft.spendReboot(host.reboot());
        if (!isAsked(host) || (raised && !context.draft.build().runsRescue())) context.draft.rescue = null;
        if (context.draft.rescue == null && !context.draft.marks.contains(Mark.IN_MEMORY))
            context.draft.marks.remove(Mark.RESCUE_GONE);
    }

    /** Notes that ingot stops watching the host. Someone may then boot its disk, and no BMC would show that. */
    public static void loseSight(HostDraft draft) {
        if (draft.marks.contains(Mark.IN_MEMORY)) draft.marks.add(Mark.RESCUE_GONE);
    }

    /**
     * Shows the rescue system, and returns the wait. Returns null if the host has none. ingot does not start that system
     * again by itself, since the person at work may have switched the machine off to open it.
     */
    public static @Nullable Action watch(HostContext context, Action poll) {
        Rescue rescue = context.draft.rescue;
        if (rescue == null) return null;
        boolean mayRun = context.draft.marks.contains(Mark.IN_MEMORY);
        if (mayRun && context.callFrom(context.draft.attempt) instanceof Call.Rescuing) {
            context.draft.marks.remove(Mark.RESCUE_GONE);
            context.deadline = HostDecision.Deadline.RESTARTS;
        } else if (!mayRun
                || context.past(context.after(context.policy.timeouts().networkBoot()))) {
            context.draft.marks.add(Mark.RESCUE_GONE);
        }
        context.draft.failure = null;
        if (context.draft.marks.contains(Mark.RESCUE_GONE))
            context.show(
                    Phase.BLOCKED,
                    null,
                    Reason.RESCUE_ENDED,
                    mayRun ? "The rescue system no longer reports." : "The rescue system has ended.");
        else
            context.show(
                    Phase.PAUSED,
                    null,
                    Reason.RESCUING,
                    "The rescue system runs. Log in with ssh root@%s and expect the host key %s"
                            .formatted(rescue.address(), rescue.fingerprint()));
        return poll;
    }
}
