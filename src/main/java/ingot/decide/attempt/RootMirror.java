package ingot.decide.attempt;

import ingot.decide.HostContext;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.HostRecord.Mark;
import ingot.status.report.Call;
import org.jspecify.annotations.Nullable;

/** Follows what a system that was installed on a mirror says of its array at each boot. */
public final class RootMirror {
    private static final Finding DEGRADED = new Finding(
            Reason.MIRROR_DEGRADED, "At the host's last boot, a disk of its mirror was missing or not in step.");
    private static final Finding NOT_ASSEMBLED = new Finding(
            Reason.ROOT_NOT_MIRRORED,
            "The installed system did not assemble its mirror, and started from one of the two disks alone.");

    private RootMirror() {}

    /**
     * Records the state of the array. A boot without the array has changed one disk behind the array's back, so no later
     * boot makes up for it.
     */
    public static void note(HostContext context, Call.Booted call) {
        if (call.mirror() == Call.Mirror.NONE) context.draft.marks.add(Mark.UNMIRRORED);
        context.condition(Condition.MIRROR_WHOLE, call.mirror() == Call.Mirror.DEGRADED ? DEGRADED : null);
    }

    /**
     * Returns why the present install is not Ready, or null if its array gives no reason. A missing disk is only a
     * condition once the install has been seen whole.
     */
    public static @Nullable Finding flaw(HostContext context) {
        if (context.draft.marks.contains(Mark.UNMIRRORED)) return NOT_ASSEMBLED;
        boolean firstBoot = context.draft.install != null && context.draft.install.awaitsBoot();
        return firstBoot
                        && context.draft.conditions.stream()
                                .anyMatch(each -> each.type().equals(Condition.MIRROR_WHOLE))
                ? DEGRADED
                : null;
    }

    /** Forgets the array of an install that is gone. */
    public static void forget(HostContext context) {
        context.draft.marks.remove(Mark.UNMIRRORED);
        context.condition(Condition.MIRROR_WHOLE, null);
    }
}
