package ingot.decide.confirm;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.power.Reboots;
import ingot.decide.record.OwnActions;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.file.HostFile;
import ingot.status.host.Attempt;
import ingot.status.host.Clearance;
import ingot.status.host.Hardware;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.host.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Handles one host's side of the {@link ClearanceCheck}: it asks for a clearance, and acts on the one that the host
 * is given.
 */
public final class HostClearance {
    private HostClearance() {}

    /**
     * Returns the records that a daemon begins with when it finds none. Their takeovers need a confirmation, because
     * only a person knows whether the flag has been used already.
     */
    public static Map<String, HostRecord> withoutRecords(DesiredState desired) {
        HostDraft marked = HostRecord.NEW.edit();
        marked.marks.add(Mark.TAKEOVER_IN_DOUBT);
        Map<String, HostRecord> records = new TreeMap<>();
        desired.hosts().values().stream()
                .filter(Host::takeover)
                .forEach(host -> records.put(host.name(), marked.build()));
        desired.invalidHosts().keySet().forEach(name -> records.put(name, marked.build()));
        return records;
    }

    /**
     * Marks the records of arriving hosts that were once forgotten, or whose machines were. A revert may have brought
     * back a {@code takeover} or a {@code reinstall} that was already used. So the takeover needs a confirmation, and
     * on a machine that was not erased the number counts as spent.
     */
    public static Map<String, HostRecord> returning(
            DesiredState desired, Map<String, HostRecord> known, List<String> forgotten) {
        Set<String> traces = Set.copyOf(forgotten);
        Map<String, HostRecord> records = new TreeMap<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = known.getOrDefault(host.name(), HostRecord.NEW);
            // A record without an install follows its Host to another BMC, so a reused name can bring a machine back.
            MachineId was = record.machine();
            if (was != null
                    && (record.install() != null
                            || was.bmc().equals(host.bmc().address().toString()))) continue;
            boolean unerased = traces.contains(host.name())
                    || traces.contains(host.bmc().address().toString());
            boolean sameMachine =
                    traces.contains(MachineIdentity.idOf(host, Hardware.UNKNOWN).trace());
            if (!unerased && !(sameMachine && host.takeover())) continue;
            HostDraft marked = record.edit();
            if (host.takeover()) marked.marks.add(Mark.TAKEOVER_IN_DOUBT);
            if (unerased) marked.spend(host.reinstall());
            records.put(host.name(), marked.build());
        }
        return records;
    }

    /** Adjusts a record that this daemon takes over from another. Nobody may have watched the machine in between. */
    public static HostRecord inherited(HostRecord record) {
        HostDraft draft = OwnActions.unwatched(record).edit();
        // A host that is blocked for another reason offers nothing to confirm, and its status should stay as it is.
        if (record.phase() != Phase.BLOCKED || record.has(Mark.ASKS_FOR_CLEARANCE)) RetryRules.withdrawForce(draft);
        // The stop is announced in Git, but the start that follows need not have been pushed.
        Reboots.loseSight(draft);
        // A rewind may have brought back a confirmed takeover that has been carried out since.
        if (record.install() == null && ConfirmationTargets.anyConfirmed(record, Target.Kind.TAKEOVER))
            draft.marks.add(Mark.TAKEOVER_IN_DOUBT);
        return draft.build();
    }

    /**
     * Adjusts a record from an earlier run's journal, given the records in the repository. No machine is started before
     * its attempt is pushed. So an attempt that is missing from the repository has started nothing, and someone else
     * started whatever runs by now.
     */
    public static HostRecord resumed(HostRecord record, List<HostFile.Found> pushed) {
        Attempt attempt = record.activeAttempt();
        if (attempt == null
                || attempt.step() != Attempt.Step.POWER_ON
                || !record.has(Mark.POWERED_BY_INGOT)
                || pushed.stream()
                        .map(copy -> copy.file().record().attempt())
                        .anyMatch(other -> other != null && other.id().equals(attempt.id()))) return record;
        HostDraft draft = record.edit();
        draft.attempt = attempt.at(Attempt.Step.ENDED);
        draft.marks.remove(Mark.POWERED_BY_INGOT);
        draft.cleared = null;
        return draft.build();
    }

    public static Action await(HostContext context, Host host, Action poll) {
        context.draft.marks.add(Mark.ASKS_FOR_CLEARANCE);
        // A change of power starts again after the wait, so that the wait does not use up its deadline.
        context.draft.marks.remove(Mark.SWITCHING);
        String digest = context.situation.constraints().heldDigest();
        HeldStep step = HeldStep.of(host, context.draft.build());
        String what = step.wanted().describe();
        if (digest == null)
            context.show(Phase.PENDING, null, Reason.WAITING_FOR_PEERS, "ingot is about to " + what + ".");
        else
            context.show(
                    Phase.BLOCKED,
                    null,
                    Reason.CONFIRMATION_NEEDED,
                    "To %s, the confirmation %s is needed. %s".formatted(what, digest, step.describe()));
        return poll;
    }

    public static Action awaitAcceptance(HostContext context, Host host, Target machine, Action poll) {
        context.draft.marks.add(Mark.ASKS_FOR_CLEARANCE);
        context.draft.marks.remove(Mark.OWED_POWER);
        context.show(
                Phase.BLOCKED,
                null,
                context.draft.formerMachine != null || MachineIdentity.hardwareChanged(host, context.draft.build())
                        ? Reason.HARDWARE_CHANGED
                        : Reason.IDENTITY_MISMATCH,
                machine.describe() + " ingot sends it no command.");
        return poll;
    }

    /**
     * Drops a clearance or a hold that no longer fits, and applies what was confirmed to the record. Returns whether
     * the host needs a new decision.
     */
    public static boolean follow(HostContext context, Host host) {
        if (context.draft.cleared != null
                && !ClearanceCheck.isCleared(
                        host, context.draft.build(), context.situation.daemon().epoch())) context.draft.cleared = null;
        // Consent to stop a machine ends when the flag that asked for it is taken back.
        if (context.draft.cleared != null
                && context.draft.build().activeAttempt() == null
                && ClearanceCheck.inUse(host, context.draft.build())
                && BmcIdentity.contradiction(host, context.draft.build()) == null) context.draft.cleared = null;
        if (context.draft.heldFor != null) dropOutdatedHold(context, host);
        if (context.draft.cleared == null || context.draft.cleared.confirmed().isEmpty()) return false;

        HostRecord record = context.draft.build();
        boolean machineConfirmed = HeldStep.of(host, record).targets().stream()
                .filter(target -> target.kind() == Target.Kind.MACHINE || target.kind() == Target.Kind.UNNAMED_MACHINE)
                .anyMatch(target -> ConfirmationTargets.confirmed(record, target));
        if (machineConfirmed) {
            if (BmcIdentity.unlistedBootMac(host, record) != null) context.draft.marks.add(Mark.CONFIRMED_WITHOUT_MAC);
            // Only the installer's report makes a try fail for a machine that must be confirmed.
            if (record.failure() != null
                    && record.failure().held().stream()
                            .anyMatch(target -> target.kind() == Target.Kind.MACHINE
                                    && ConfirmationTargets.confirmed(record, target)))
                context.draft.marks.remove(Mark.CONFIRMED_WITHOUT_MAC);
            context.draft.confirmedMachine = MachineIdentity.idOf(host, context.draft.hardware);
            context.draft.formerMachine = null;
            context.draft.marks.removeAll(List.of(Mark.BOOT_UNWATCHED, Mark.REBOOT_IN_DOUBT));
        }
        if (ConfirmationTargets.anyConfirmed(record, Target.Kind.TAKEOVER))
            context.draft.marks.remove(Mark.TAKEOVER_IN_DOUBT);
        boolean answered = context.draft.failure != null
                && !context.draft.failure.held().isEmpty()
                && context.draft.failure.held().stream()
                        .allMatch(target -> ConfirmationTargets.confirmed(record, target));
        if (answered) context.draft.failure = null;
        if (answered || context.situation.record().has(Mark.ASKS_FOR_CLEARANCE)) {
            // Expire the memory of an old attempt now, but keep the confirmation, which is new.
            Clearance given = context.draft.cleared;
            OwnActions.expire(context);
            context.draft.cleared = given;
        }
        return answered || machineConfirmed;
    }

    private static void dropOutdatedHold(HostContext context, Host host) {
        HostRecord record = context.draft.build();
        ClearanceCheck.Wanted wanted = ClearanceCheck.wanted(host, record);
        boolean over = wanted == null
                || !(HeldStep.of(host, record).hold(context.policy).equals(context.draft.heldFor)
                        || ClearanceCheck.holdDigest(wanted, context.policy).equals(context.draft.heldFor))
                || (context.draft.cleared != null
                        && !ClearanceCheck.blocks(
                                host, record, context.situation.daemon().epoch()))
                || (wanted.kind() == ClearanceCheck.Kind.POWER_OFF
                        && context.draft.power == Power.OFF
                        && context.draft.powerReached == Power.OFF);
        if (over) context.draft.heldFor = null;
    }
}
