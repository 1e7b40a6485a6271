package ingot.decide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.attempt.AttemptJob;
import ingot.decide.attempt.AttemptSteps;
import ingot.decide.attempt.EraseJob;
import ingot.decide.attempt.MediaBoot;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.cluster.ClusterKinds;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.disruption.EtcdQuorum;
import ingot.decide.drift.InputDigests;
import ingot.decide.failure.Corrections;
import ingot.decide.failure.ExclusionLookup;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.record.OwnActions;
import ingot.decide.wipe.DiskMatching;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Attempt;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.host.SeenDisk;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides for the hosts that ingot must leave alone, and says why in their status. */
public final class UntouchedHosts {
    private UntouchedHosts() {}

    static Action undeclared(HostContext context) {
        OwnActions.stopWatching(context);
        DesiredState desired = context.situation.desired();
        Problem problem = frozenBy(desired, context.situation.name(), context.situation.record());
        if (problem != null) {
            context.show(
                    Phase.INVALID,
                    null,
                    Reason.INVALID_DOCUMENT,
                    "%s:%d: %s".formatted(problem.file(), problem.line(), problem.message()));
            return context.suspend(Action.Simple.REST);
        }
        // An emptied or broken repository is more likely a mistake than a decision to drop the host.
        boolean deliberate = desired.documents() > 0 && desired.brokenFiles().isEmpty();
        boolean neverValid = context.draft.machine == null && !context.draft.marks.contains(Mark.UNVERIFIED);
        if (neverValid
                || (deliberate
                        && (context.draft.phase == Phase.RETIRED
                                || context.draft.marks.contains(Mark.NOTHING_TO_ERASE)))) return Action.Simple.FORGET;
        AttemptSteps.callOff(context);
        context.draft.cleared = null;
        if (context.draft.phase != Phase.RETIRED)
            context.show(
                    Phase.PAUSED,
                    null,
                    Reason.NOT_DECLARED,
                    "The host is no longer in the repository, and is left as it is."
                            + (context.draft.marks.contains(Mark.OWED_POWER)
                                    ? " ingot had begun to switch it off, so it may be off."
                                    : ""));
        else
            context.show(
                    Phase.RETIRED,
                    null,
                    Reason.NOT_DECLARED,
                    "The host was retired, and is no longer in the repository.");
        context.draft.marks.add(Mark.UNDECLARED);
        return context.suspend(Action.Simple.REST);
    }

    /**
     * Returns the problem that makes the host's document invalid, or null if there is none. This tells a host with a
     * broken document from a host that was removed.
     */
    public static @Nullable Problem frozenBy(DesiredState desired, String name, HostRecord record) {
        Problem problem = desired.invalidHosts().get(name);
        return problem != null || record.declared() == null
                ? problem
                : desired.brokenFiles().get(record.declared().file());
    }

    static Action conflicting(HostContext context) {
        AttemptSteps.callOff(context);
        OwnActions.stopWatching(context);
        context.show(
                Phase.BLOCKED,
                null,
                Reason.RECORD_CONFLICT,
                "This host and %s claim the same machine, by a boot MAC or a BMC that is on record. The machine is left as it is."
                        .formatted(Text.names(context.situation.constraints().conflicts())));
        context.draft.marks.add(Mark.IN_CONFLICT);
        return context.suspend(Action.Simple.REST);
    }

    static Action changedHardware(HostContext context, Host host, Action poll) {
        MachineId was = requireNonNull(context.draft.machine);
        context.show(
                Phase.BLOCKED,
                null,
                Reason.HARDWARE_CHANGED,
                "The host's install is on the machine with %s, but the host now names one with %s. Both are left as they are."
                        .formatted(describe(was), describe(MachineIdentity.idOf(host, context.draft.hardware))));
        return poll;
    }

    private static String describe(MachineId machine) {
        return "BMC " + machine.bmc() + ", MAC " + requireNonNullElse(machine.bootMac(), "(none)") + " and serial "
                + requireNonNullElse(machine.serial(), "(unknown)");
    }

    static Action retired(HostContext context, Action poll) {
        context.draft.failure = null;
        context.draft.marks.remove(Mark.POWERED_BY_INGOT);
        // The message names the erased machine, because the document may name another one by now.
        Attempt erasure = context.draft.attempt;
        String machine = erasure == null || !(AttemptJob.of(erasure) instanceof EraseJob)
                ? " earlier"
                : " of the machine at " + erasure.machine().bmc();
        if (context.draft.marks.contains(Mark.RETIRED))
            context.show(
                    Phase.RETIRED,
                    null,
                    Reason.RETIRED,
                    "Erased " + Text.count(context.draft.erased.size(), "disk") + machine + "."
                            + remainingData(context));
        else
            context.show(
                    Phase.PAUSED,
                    null,
                    Reason.NOTHING_TO_ERASE,
                    "The host has no install on record, so no disk was erased." + remainingData(context));
        if (!context.draft.marks.contains(Mark.RETIRED)) context.draft.marks.add(Mark.NOTHING_TO_ERASE);
        return poll;
    }

    private static String remainingData(HostContext context) {
        List<String> disks = context.draft.disks.stream()
                .filter(disk -> disk.contents() != SeenDisk.Contents.NOTHING)
                .map(disk -> "%s (%s)".formatted(disk.key(), Text.size(disk.sizeBytes())))
                .toList();
        return (disks.isEmpty() ? "" : " These disks still hold data: " + Text.names(disks) + ".")
                + DiskMatching.unseen(context.draft.build());
    }

    /** Returns the action for an excluded or paused host, or null for any other. */
    static @Nullable Action excludedOrPaused(HostContext context, Host host) {
        Exclusion filed =
                ExclusionLookup.filed(context.situation.desired(), context.situation.name(), context.draft.formerNames);
        if (filed != null && context.draft.excluded == null) {
            String why = Stream.of(filed.reason(), filed.evidence())
                    .filter(part -> part != null && !part.equals(Reason.EXCLUDED_BY_HAND.toString()))
                    .collect(Collectors.joining(": "));
            context.draft.excluded = new Excluded(
                    context.situation.newId(),
                    false,
                    null,
                    Reason.EXCLUDED_BY_HAND,
                    Text.plain("Excluded by " + filed.place().file() + (why.isEmpty() ? "." : ": " + why)),
                    context.timeOfDay(),
                    InputDigests.ofDocuments(host, context.situation.desired()));
        } else if (filed == null
                && context.draft.excluded != null
                && context.situation.observed().exclusionLanded()) {
            MembershipRules.readmit(context);
            context.draft.excluded = null;
            context.draft.failure = null;
            return context.restart();
        } else if (filed == null
                && context.draft.excluded != null
                && context.draft.excluded.byIngot()
                && EtcdQuorum.needs(host, context.situation.desired())) {
            // A person excluded another control-plane host before ingot could push this exclusion, and the control
            // plane can't do without both.
            MembershipRules.readmit(context);
            context.draft.excluded = null;
            return context.restart();
        }
        Excluded excluded = context.draft.excluded;
        if (excluded != null) {
            // The host can be excluded before the installer that failed has been told what to do next.
            if (excluded.byIngot() && host.state() != Host.State.PAUSED) AttemptSteps.dismissInstaller(context);
            context.show(Phase.EXCLUDED, excluded.stage(), excluded.reason(), excluded.evidence());
            context.draft.remedy += howToReadmit(context, host, excluded, filed);
        } else if (host.state() == Host.State.PAUSED) {
            boolean midway = context.draft.attempt != null && context.draft.attempt.active();
            context.show(
                    Phase.PAUSED,
                    null,
                    Reason.PAUSED,
                    midway
                            ? "The host is paused in the middle of an attempt, and waits where it is."
                            : "The host is paused, and is left as it is.");
        } else {
            return null;
        }
        OwnActions.stopWatching(context);
        if (excluded == null || host.state() == Host.State.PAUSED) return context.suspend(Action.Simple.REST);
        // If kubeadm may still run here, keep reading the power: another host may run kubeadm once this one is off.
        return context.suspend(
                ClusterKinds.KUBEADM.mayStillRun(context.draft.build())
                        ? BmcPolling.powerOnly(context)
                        : MediaBoot.ejectFromExcluded(context, host));
    }

    /** Returns what follows the remedy of an excluded host. That remedy stays, since no change need have fixed it. */
    private static String howToReadmit(HostContext context, Host host, Excluded excluded, @Nullable Exclusion filed) {
        DesiredState desired = context.situation.desired();
        String readmit = "%s: ingot readmit %s"
                .formatted(
                        filed == null
                                ? DecisionFiles.exclusionPath(host.name())
                                : Text.plain(filed.place().file()),
                        host.name());
        Corrections.Correction correction = Corrections.of(desired, host.name(), context.draft.build());
        if (correction != null)
            return " (%s has changed since, so ingot readmits the host. If it stays excluded, delete %s)"
                    .formatted(correction.fields().get(0), readmit);
        if (!excluded.documents().equals(InputDigests.ofDocuments(host, desired)))
            return " (The host or its profile has changed since, but the host stays excluded."
                    + (excluded.byIngot() ? " To readmit it, delete " + readmit : "") + ")";
        if (!excluded.byIngot()) return "";
        Map<String, String> fields = excluded.fields();
        if (fields == null || (filed != null && !Corrections.isIngots(filed, excluded)))
            return " (Once that is fixed, delete " + readmit + ")";
        return " (Once that is fixed by a change to %s, ingot readmits the host. Otherwise delete %s)"
                .formatted(String.join(" or ", fields.keySet()), readmit);
    }
}
