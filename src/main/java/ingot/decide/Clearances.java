package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.Clearance;
import ingot.status.Draft;
import ingot.status.HostFile;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One host's side of the {@link Gate}: it asks for a clearance, and acts on the one that it is given. */
public final class Clearances {
    private Clearances() {}

    /** The records that a daemon begins with when it finds none. Only a person knows whether a takeover is still meant. */
    public static Map<String, HostRecord> withoutRecords(DesiredState desired) {
        Draft doubted = HostRecord.NEW.edit();
        doubted.marks.add(Mark.TAKEOVER_IN_DOUBT);
        Map<String, HostRecord> records = new TreeMap<>();
        desired.hosts().values().stream()
                .filter(Host::takeover)
                .forEach(host -> records.put(host.name(), doubted.build()));
        desired.invalidHosts().keySet().forEach(name -> records.put(name, doubted.build()));
        return records;
    }

    /** The records that hosts begin with if their machines were retired and forgotten. A revert may have brought back a spent takeover. */
    public static Map<String, HostRecord> returning(
            DesiredState desired, Map<String, HostRecord> known, List<String> forgotten) {
        Set<String> macs = Set.copyOf(forgotten);
        Map<String, HostRecord> records = new TreeMap<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = known.getOrDefault(host.name(), HostRecord.NEW);
            if (!host.takeover()
                    || record.machine() != null
                    || host.bootMac() == null
                    || !macs.contains(host.bootMac().text())) continue;
            Draft doubted = record.edit();
            doubted.marks.add(Mark.TAKEOVER_IN_DOUBT);
            records.put(host.name(), doubted.build());
        }
        return records;
    }

    /** A record as a daemon takes it over from another, whose watch over the machine it can't vouch for. */
    public static HostRecord inherited(HostRecord record) {
        Draft draft = record.edit();
        if (OwnWork.installerSwitchesOff(record)) draft.marks.remove(Mark.POWERED_BY_INGOT);
        else if (OwnWork.startedTheInstaller(record)) draft.marks.add(Mark.START_UNWATCHED);
        // An installer that is still at work says so within a minute, and its write then counts as watched again.
        boolean goesOn = record.activeAttempt() != null || record.phase() == Phase.FAILED;
        if (goesOn && record.partial() != null) draft.marks.add(Mark.WRITE_UNWATCHED);
        return draft.build();
    }

    /**
     * A record from an earlier run's journal, given the records in the repository. No machine is started before its attempt is
     * pushed, so an attempt that is missing there has started nothing, and whatever runs by now is somebody else's.
     */
    public static HostRecord resumed(HostRecord record, List<HostFile.Found> pushed) {
        Attempt attempt = record.activeAttempt();
        if (attempt == null
                || attempt.step() != Attempt.Step.POWER_ON
                || !record.has(Mark.POWERED_BY_INGOT)
                || pushed.stream()
                        .map(copy -> copy.file().record().attempt())
                        .anyMatch(other -> other != null && other.id().equals(attempt.id()))) return record;
        Draft draft = record.edit();
        draft.attempt = attempt.at(Attempt.Step.ENDED);
        draft.marks.remove(Mark.POWERED_BY_INGOT);
        draft.cleared = null;
        return draft.build();
    }

    static Action await(Turn t, Host host, Action poll) {
        t.r.marks.add(Mark.ASKS_FOR_CLEARANCE);
        // A change of power starts over after the wait, which must not use up its deadline.
        t.r.marks.remove(Mark.SWITCHING);
        String digest = t.in.standing().heldDigest();
        HeldStep step = HeldStep.of(host, t.r.build());
        String what = step.wanted().describe();
        if (digest == null) t.show(Phase.PENDING, null, Reason.WAITING_FOR_PEERS, "ingot is about to " + what + ".");
        else
            t.show(
                    Phase.BLOCKED,
                    null,
                    Reason.CONFIRMATION_NEEDED,
                    "To %s, the confirmation %s is needed. %s".formatted(what, digest, step.describe()));
        return poll;
    }

    static Action awaitAcceptance(Turn t, Host host, Target machine, Action poll) {
        t.r.marks.add(Mark.ASKS_FOR_CLEARANCE);
        t.r.marks.remove(Mark.OWED_POWER);
        t.show(
                Phase.BLOCKED,
                null,
                t.r.formerMachine != null || Identity.hardwareChanged(host, t.r.build())
                        ? Reason.HARDWARE_CHANGED
                        : Reason.IDENTITY_MISMATCH,
                machine.describe() + " ingot sends it no command.");
        return poll;
    }

    /** Drops a clearance or a hold that no longer fits, and takes in what was confirmed. Returns whether the host must be decided anew. */
    static boolean follow(Turn t, Host host) {
        if (t.r.cleared != null
                && !Gate.stands(host, t.r.build(), t.in.services().epoch())) t.r.cleared = null;
        // Consent to stop a machine ends when the flag that asked for it is taken back.
        if (t.r.cleared != null
                && t.r.build().activeAttempt() == null
                && Gate.inUse(host, t.r.build())
                && BmcIdentity.contradiction(host, t.r.build()) == null) t.r.cleared = null;
        if (t.r.heldFor != null) dropOutdatedHold(t, host);
        if (t.r.cleared == null || t.r.cleared.confirmed().isEmpty()) return false;

        HostRecord record = t.r.build();
        boolean machineConfirmed = HeldStep.of(host, record).targets().stream()
                .anyMatch(target -> target.kind() == Target.Kind.MACHINE && Targets.confirmed(record, target));
        if (machineConfirmed) {
            t.r.confirmedMachine = Identity.anchor(host, t.r.hardware);
            t.r.formerMachine = null;
            t.r.marks.remove(Mark.BOOT_UNWATCHED);
        }
        if (Targets.anyConfirmed(record, Target.Kind.TAKEOVER)) t.r.marks.remove(Mark.TAKEOVER_IN_DOUBT);
        boolean answered = t.r.failure != null
                && !t.r.failure.held().isEmpty()
                && t.r.failure.held().stream().allMatch(target -> Targets.confirmed(record, target));
        if (answered) t.r.failure = null;
        if (answered || t.in.record().has(Mark.ASKS_FOR_CLEARANCE)) {
            // The confirmation is new, so it must not end together with the memory of an old attempt.
            Clearance given = t.r.cleared;
            OwnWork.expire(t);
            t.r.cleared = given;
        }
        return answered || machineConfirmed;
    }

    private static void dropOutdatedHold(Turn t, Host host) {
        HostRecord record = t.r.build();
        Gate.Wanted wanted = Gate.wanted(host, record);
        boolean over = wanted == null
                || !(HeldStep.of(host, record).hold(t.policy).equals(t.r.heldFor)
                        || Gate.hold(wanted, t.policy).equals(t.r.heldFor))
                || (t.r.cleared != null
                        && !Gate.holds(host, record, t.in.services().epoch()))
                || (wanted.kind() == Gate.Kind.POWER_OFF && t.r.power == Power.OFF);
        if (over) t.r.heldFor = null;
    }
}
