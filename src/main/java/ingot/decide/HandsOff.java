package ingot.decide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.status.Anchor;
import ingot.status.Attempt;
import ingot.status.Documents;
import ingot.status.Excluded;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.SeenDisk;
import ingot.status.Text;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hosts that ingot must leave alone, and what their status says. */
final class HandsOff {
    private HandsOff() {}

    static Action undeclared(Turn t) {
        OwnWork.stopWatching(t);
        DesiredState desired = t.in.desired();
        Problem problem = frozenBy(desired, t.in.name(), t.in.record());
        if (problem != null) {
            t.show(
                    Phase.INVALID,
                    null,
                    Reason.INVALID_DOCUMENT,
                    "%s:%d: %s".formatted(problem.file(), problem.line(), problem.message()));
            return t.suspend(Action.Simple.REST);
        }
        // An emptied or broken repository is more likely a mistake than a decision.
        boolean deliberate = desired.documents() > 0 && desired.brokenFiles().isEmpty();
        boolean neverValid = t.r.machine == null && !t.r.marks.contains(Mark.UNVERIFIED);
        if (neverValid || (deliberate && (t.r.phase == Phase.RETIRED || t.r.reason == Reason.NOTHING_TO_ERASE)))
            return Action.Simple.FORGET;
        Attempts.callOff(t);
        t.r.cleared = null;
        if (t.r.phase != Phase.RETIRED)
            t.show(
                    Phase.PAUSED,
                    null,
                    Reason.NOT_DECLARED,
                    "It is no longer in the repository, and is left as it is."
                            + (t.r.marks.contains(Mark.OWED_POWER)
                                    ? " An attempt had begun to switch it off, so it may be off."
                                    : ""));
        else t.show(Phase.RETIRED, null, Reason.NOT_DECLARED, "It was retired, and is no longer in the repository.");
        return t.suspend(Action.Simple.REST);
    }

    /** The problem that keeps a host out of the valid ones, as opposed to its having been removed. */
    static @Nullable Problem frozenBy(DesiredState desired, String name, HostRecord record) {
        Problem problem = desired.invalidHosts().get(name);
        return problem != null || record.declared() == null
                ? problem
                : desired.brokenFiles().get(record.declared().file());
    }

    static Action conflicting(Turn t) {
        Attempts.callOff(t);
        OwnWork.stopWatching(t);
        t.show(
                Phase.BLOCKED,
                null,
                Reason.RECORD_CONFLICT,
                "It and %s claim one machine, by a boot MAC or a BMC that is on record. It is left as it is."
                        .formatted(Text.names(t.in.standing().conflicts())));
        return t.suspend(Action.Simple.REST);
    }

    static Action changedHardware(Turn t, Host host, Action poll) {
        Anchor was = requireNonNull(t.r.machine);
        t.show(
                Phase.BLOCKED,
                null,
                Reason.HARDWARE_CHANGED,
                "Its install is on the machine with %s, but it now names one with %s. Both are left as they are."
                        .formatted(describe(was), describe(Identity.anchor(host, t.r.hardware))));
        return poll;
    }

    private static String describe(Anchor machine) {
        return "BMC " + machine.bmc() + ", MAC " + requireNonNullElse(machine.bootMac(), "(none)") + " and serial "
                + requireNonNullElse(machine.serial(), "(unknown)");
    }

    static Action retired(Turn t, Action poll) {
        t.r.failure = null;
        t.r.marks.remove(Mark.POWERED_BY_INGOT);
        // The document may name another machine by now, and that one was not erased.
        Attempt erasure = t.r.attempt;
        String machine = erasure == null || erasure.purpose() != Attempt.Purpose.ERASE
                ? " earlier"
                : " of the machine at " + erasure.machine().bmc();
        if (t.r.marks.contains(Mark.RETIRED))
            t.show(
                    Phase.RETIRED,
                    null,
                    Reason.RETIRED,
                    "Erased " + Text.count(t.r.erased.size(), "disk") + machine + "." + remainingData(t));
        else
            t.show(
                    Phase.PAUSED,
                    null,
                    Reason.NOTHING_TO_ERASE,
                    "The host has no install on record, so no disk was erased." + remainingData(t));
        return poll;
    }

    private static String remainingData(Turn t) {
        List<String> disks = t.r.disks.stream()
                .filter(disk -> disk.contents() != SeenDisk.Contents.NOTHING)
                .map(disk -> "%s (%s)".formatted(disk.key(), Text.size(disk.sizeBytes())))
                .toList();
        return (disks.isEmpty() ? "" : " These disks still hold data: " + Text.names(disks) + ".")
                + Disks.unseen(t.r.build());
    }

    /** Returns the action for an excluded or paused host, or null for any other. */
    static @Nullable Action excludedOrPaused(Turn t, Host host) {
        Exclusion filed = Exclusions.filed(t.in.desired(), t.in.name(), t.r.formerNames);
        if (filed != null && t.r.excluded == null) {
            String why = Stream.of(filed.reason(), filed.evidence())
                    .filter(part -> part != null && !part.equals(Reason.EXCLUDED_BY_HAND.toString()))
                    .collect(Collectors.joining(": "));
            t.r.excluded = new Excluded(
                    t.in.newId(),
                    false,
                    null,
                    Reason.EXCLUDED_BY_HAND,
                    Text.plain("Left out by " + filed.place().file() + (why.isEmpty() ? "." : ": " + why)),
                    t.timeOfDay(),
                    Inputs.ofDocuments(host, t.in.desired()));
        } else if (filed == null && t.r.excluded != null && t.in.observed().exclusionLanded()) {
            Belonging.readmit(t);
            t.r.excluded = null;
            t.r.failure = null;
            return t.restart();
        } else if (filed == null
                && t.r.excluded != null
                && t.r.excluded.byIngot()
                && Quorum.needs(host, t.in.desired())) {
            // A person has excluded another control-plane host before this exclusion could be pushed.
            t.r.excluded = null;
            return t.restart();
        }
        Excluded excluded = t.r.excluded;
        if (excluded != null) {
            // The ruling can come before the installer whose failure led to it has had its answer.
            if (excluded.byIngot() && host.state() != Host.State.PAUSED) Attempts.dismissInstaller(t);
            t.show(Phase.EXCLUDED, excluded.stage(), excluded.reason(), excluded.evidence());
            String readmit = "%s: ingot readmit %s"
                    .formatted(
                            filed == null
                                    ? Documents.exclusionPath(t.in.name())
                                    : Text.plain(filed.place().file()),
                            t.in.name());
            if (!excluded.documents().equals(Inputs.ofDocuments(host, t.in.desired()))) {
                t.r.remedy = "It has been changed since, but stays excluded. To readmit it, delete " + readmit;
            } else if (excluded.byIngot()) {
                t.r.remedy += " (Once it is mended, delete " + readmit + ")";
            }
        } else if (host.state() == Host.State.PAUSED) {
            boolean midway = t.r.attempt != null && t.r.attempt.active();
            t.show(
                    Phase.PAUSED,
                    null,
                    Reason.PAUSED,
                    midway
                            ? "It is paused in the middle of an attempt, and waits where it is."
                            : "It is paused, and left as it is.");
        } else {
            return null;
        }
        OwnWork.stopWatching(t);
        if (excluded == null || host.state() == Host.State.PAUSED) return t.suspend(Action.Simple.REST);
        // Another host may run kubeadm once this one is seen to be off.
        return t.suspend(
                KubeadmRuns.mayRun(t.r.build()) ? BmcWatch.powerOnly(t) : MediaBoot.ejectFromExcluded(t, host));
    }
}
