package ingot.decide.plan;

import static java.util.Objects.requireNonNull;

import ingot.decide.attempt.AttemptJob;
import ingot.decide.attempt.BurnInStage;
import ingot.decide.attempt.DiskJob;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.drift.InputChanges;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import ingot.decide.wipe.DiskMatching;
import ingot.decide.wipe.DiskSelection;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says in a plan what will happen to a host's disks, without seeing them. Where it can't be sure, it warns of a wipe.
 */
final class PlannedWrites {
    private static final String NOT_KNOWN = "not known";

    private PlannedWrites() {}

    /**
     * Returns the step that writes the host's disks. {@code starts} says that nothing on record stands in the way of
     * the attempt.
     */
    static Step of(Host host, HostRecord record, WipeReason wipeReason, boolean starts, boolean held) {
        if (wipeReason == WipeReason.RETIRED) return erasure(host, record, starts, held);
        int count = host.rootDisk().count();
        List<String> confirmed = disks(record).stream()
                .filter(target -> target.kind() == Target.Kind.DISK)
                .limit(count)
                .map(Target::name)
                .toList();
        List<String> roots = confirmed.size() == count ? confirmed : both(hinted(host), confirmed);
        List<String> others = new ArrayList<>(disks(record).stream()
                .filter(target -> target.kind() == Target.Kind.OLD_INSTALL)
                .map(Target::name)
                .toList());
        boolean overwrites = !confirmed.isEmpty() || !others.isEmpty();
        others.addAll(permitted(record));
        if (wipeReason == WipeReason.FIRST_INSTALL) {
            String wipes = firstInstallWipes(host, record, overwrites);
            if (wipes != null)
                return new Step(
                        host.name(),
                        Verb.WIPE,
                        Certainty.MAY,
                        held,
                        names(roots, others),
                        wipes + burnIn(host, record) + obstacle(record));
            if (record.phase() == Phase.BLOCKED)
                return Step.hold(host.name(), Certainty.MAY, record.reason(), record.message());
            return new Step(
                    host.name(),
                    Verb.INSTALL,
                    Certainty.MAY,
                    held,
                    names(roots, List.of()),
                    (count == 1
                                    ? "The host is installed if it is off and the disk is empty."
                                    : "The host is installed on a mirror if it is off and both disks are empty.")
                            + burnIn(host, record)
                            + obstacle(record));
        }
        Install install = requireNonNull(record.install());
        String why = wipeReason == WipeReason.ROLLED
                ? InputChanges.describe(host, requireNonNull(host.rollsTo()), install) + " The profile '"
                        + host.profile() + "' rolls."
                : "reinstall is raised from %d to %d.".formatted(record.reinstall(), host.reinstall());
        List<String> present = install.disks();
        if (!present.isEmpty() && confirmed.size() < count && DiskSelection.keepsRootDisk(host, install))
            roots = both(present.size() < count ? both(hinted(host), present) : present, confirmed);
        for (String old : present) {
            if (roots.stream().anyMatch(old::equalsIgnoreCase)) continue;
            others.add(old);
            why += " If the install moves, the old one on " + old + " is made unbootable.";
        }
        if (record.partial() != null && !roots.contains(record.partial()) && !others.contains(record.partial())) {
            others.add(record.partial());
            why += " ingot has begun to write " + record.partial() + ", and may write that disk again.";
        }

        if (confirmed.isEmpty() && install.stampedAs() == null && !DiskMatching.namesADisk(host.rootDisk()))
            why += " Before it overwrites any data, ingot asks for a confirmation that names the disk.";
        boolean sure = starts
                && Set.copyOf(roots).equals(Set.copyOf(present))
                && install.hints() != null
                && isKnown(host, record);
        return new Step(
                host.name(),
                Verb.WIPE,
                sure ? Certainty.WILL : Certainty.MAY,
                held,
                names(roots, others),
                why + obstacle(record));
    }

    /** Says why a first install may destroy something, or returns null if it writes only an empty disk. */
    private static @Nullable String firstInstallWipes(Host host, HostRecord record, boolean confirmed) {
        if (confirmed) return "The install overwrites what was found.";
        // A write that counts as unwatched has spent the flag only until its installer calls again.
        boolean mayRevive = record.install() == null && !permitted(record).isEmpty();
        if (WipeReason.asksToTakeOver(host, record)
                && (WipeReason.takeoverIsUnspent(host, record) || mayRevive || record.has(Mark.TAKEOVER_IN_DOUBT))) {
            String wipes = DiskMatching.namesADisk(host.rootDisk())
                    ? "takeover is set, so plain data on the named disk is overwritten."
                    : "takeover is set, so plain data is overwritten if the machine has only one disk.";
            return record.has(Mark.TAKEOVER_IN_DOUBT)
                    ? wipes + " The flag may be spent, so that needs a confirmation."
                    : wipes;
        }
        if (record.partial() != null && !record.has(Mark.WRITE_UNWATCHED))
            return "ingot began to write " + record.partial() + ", and may overwrite what that left.";
        if (host.reinstall() == 0) return null;
        return "The host is installed if the disk is empty, or holds its own install from before reinstall: %d."
                .formatted(host.reinstall());
    }

    private static Step erasure(Host host, HostRecord record, boolean starts, boolean held) {
        List<Target> targets = disks(record).isEmpty() ? ConfirmationTargets.toErase(host, record) : disks(record);
        boolean all = host.erase() == Host.Erase.ALL;
        if (targets.isEmpty() || (all && record.disks().isEmpty())) {
            return new Step(
                    host.name(),
                    Verb.ERASE,
                    Certainty.MAY,
                    held,
                    names(
                            all ? List.of(NOT_KNOWN + " (every disk)") : hinted(host),
                            targets.stream().map(Target::name).toList()),
                    "The Host says state: retired. ingot stops the machine to look at its disks, and then asks for a confirmation that names them.");
        }
        String disks = targets.stream().map(Target::name).collect(Collectors.joining(", "));
        return new Step(
                host.name(),
                Verb.ERASE,
                starts && isKnown(host, record) ? Certainty.WILL : Certainty.MAY,
                held,
                disks,
                "The Host says state: retired." + DiskMatching.unseen(record));
    }

    /** Returns the disks for which the last try was held, or else the disks that are confirmed. */
    private static List<Target> disks(HostRecord record) {
        List<Target> targets = record.failure() != null
                        && record.failure().held().stream().anyMatch(Target::onDisk)
                ? record.failure().held()
                : record.cleared() == null ? List.of() : record.cleared().confirmed();
        return targets.stream().filter(Target::onDisk).toList();
    }

    /** Whether the record shows for certain what the installer will find on the root disk. */
    private static boolean isKnown(Host host, HostRecord record) {
        Install install = record.install();
        return install != null
                && install.inputs() != null
                && install.disk() != null
                && record.partial() == null
                && (host.systemSerial() == null
                        || host.systemSerial()
                                .equalsIgnoreCase(record.hardware().serial()))
                && !record.has(Mark.UNVERIFIED)
                && !MachineIdentity.hardwareChanged(host, record);
    }

    private static List<String> hinted(Host host) {
        List<String> keys = DiskMatching.keysOf(host.rootDisk());
        return keys.isEmpty() ? List.of(NOT_KNOWN + " (" + DiskMatching.describe(host.rootDisk()) + ")") : keys;
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static String names(List<String> roots, List<String> others) {
        return String.join(", ", both(roots, others));
    }

    /**
     * Returns the step for a write that is already permitted, or null if there is none. Such a write may have begun,
     * and no revision can stop it then.
     */
    static @Nullable Step underWay(String name, HostRecord record) {
        Attempt attempt = record.activeAttempt();
        if (attempt == null || attempt.permit() == null || !(AttemptJob.of(attempt) instanceof DiskJob job))
            return null;
        return new Step(
                name,
                job.verb(),
                Certainty.MAY,
                false,
                String.join(", ", attempt.permit().work().disks()),
                "The write is already permitted, and may have begun.");
    }

    /** Returns the disks that an attempt under way has the permit to write. */
    private static List<String> permitted(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        return attempt == null || attempt.permit() == null
                ? List.of()
                : attempt.permit().work().disks();
    }

    private static String burnIn(Host host, HostRecord record) {
        return BurnInStage.isDue(host, record)
                ? " It must first pass a burn-in of "
                        + Text.duration(requireNonNull(host.needs().burnIn())) + "."
                : "";
    }

    private static String obstacle(HostRecord record) {
        return record.phase() == Phase.BLOCKED || record.phase() == Phase.FAILED
                ? " For now it is " + record.phase() + " (" + record.reason() + ")."
                : "";
    }
}
