package ingot.decide;

import static java.util.Objects.requireNonNullElse;

import ingot.decide.Plan.Certainty;
import ingot.decide.Plan.Step;
import ingot.decide.Plan.Verb;
import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.HostRecord;
import ingot.status.Install;
import ingot.status.Phase;
import org.jspecify.annotations.Nullable;

/** What a plan can say of a host's disks without seeing them. It errs towards a wipe. */
final class Writes {
    private Writes() {}

    /** {@code starts} says that nothing on record stands in the way of the attempt. */
    static Step of(Host host, HostRecord record, Grounds grounds, boolean starts, boolean held) {
        Install install = record.install();
        boolean known = install != null
                && install.stampedAs() != null
                && install.disk() != null
                && record.partial() == null
                && !record.has(HostRecord.Mark.UNVERIFIED)
                && !Identity.hardwareChanged(host, record);
        String installedOn = install != null && known ? install.disk() : null;
        String hinted = Disks.describe(host.rootDisk());
        if (grounds == Grounds.RETIRED) {
            String disk = host.erase() == Host.Erase.ALL ? "every disk" : requireNonNullElse(installedOn, hinted);
            return new Step(
                    host.name(),
                    Verb.ERASE,
                    starts && known ? Certainty.WILL : Certainty.MAY,
                    held,
                    disk,
                    "It is retired.");
        }
        if (grounds == Grounds.ASKED_FOR || grounds == Grounds.ROLLED) {
            boolean sameDisk =
                    install != null && known && Inputs.ofHints(host.rootDisk()).equals(install.hints());
            String why = grounds == Grounds.ROLLED
                    ? "Its inputs have changed, and the profile " + host.profile() + " rolls."
                    : "reinstall is raised from %d to %d.".formatted(record.reinstall(), host.reinstall());
            return new Step(
                    host.name(),
                    Verb.WIPE,
                    starts && sameDisk ? Certainty.WILL : Certainty.MAY,
                    held,
                    sameDisk ? installedOn : hinted,
                    why + obstacle(record));
        }
        if (Grounds.takesOver(host, record)) {
            return new Step(
                    host.name(),
                    Verb.WIPE,
                    Certainty.MAY,
                    held,
                    hinted,
                    "takeover is set, so it is installed over any data but a stamped install." + obstacle(record));
        }
        if (host.reinstall() > 0) {
            String why = "It is installed if the disk is empty, or holds its own install from before reinstall: %d."
                    .formatted(host.reinstall());
            return new Step(host.name(), Verb.WIPE, Certainty.MAY, held, hinted, why + obstacle(record));
        }
        if (record.phase() == Phase.BLOCKED)
            return Step.hold(host.name(), Certainty.MAY, record.reason(), record.message());
        return new Step(
                host.name(),
                Verb.INSTALL,
                Certainty.MAY,
                held,
                hinted,
                "It is installed if it is off and the disk is empty." + obstacle(record));
    }

    /** A write that is permitted may have begun, and then no revision stops it. */
    static @Nullable Step underWay(String name, HostRecord record) {
        Attempt attempt = record.activeAttempt();
        if (attempt == null || attempt.permit() == null) return null;
        Verb verb = attempt.purpose() == Attempt.Purpose.ERASE ? Verb.ERASE : Verb.WIPE;
        return new Step(
                name,
                verb,
                Certainty.MAY,
                false,
                String.join(", ", attempt.permit().work().disks()),
                "The write is already permitted, and may have begun.");
    }

    private static String obstacle(HostRecord record) {
        return record.phase() == Phase.BLOCKED || record.phase() == Phase.FAILED
                ? " For now it is " + record.phase() + " (" + record.reason() + ")."
                : "";
    }
}
