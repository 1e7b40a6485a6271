package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.status.Call;
import ingot.status.Disk;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Reason;
import ingot.status.Stamp;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a disk may be written, and which. No other code chooses a disk. */
final class Permission {
    sealed interface Verdict {}

    /** The root disk is first. {@code foreign} says that it holds data which is not this host's install. */
    record Granted(List<Disk> disks, boolean foreign) implements Verdict {}

    /** The disks show another install than the record knows; the record must learn of it first. */
    record Discovered(@Nullable Disk stamped) implements Verdict {}

    record Refused(Finding why) implements Verdict {}

    private final Host host;
    private final HostRecord record;
    private final List<Disk> disks;

    private Permission(Host host, HostRecord record, List<Disk> disks) {
        this.host = host;
        this.record = record;
        this.disks = disks;
    }

    static Verdict judge(Host host, HostRecord record, Grounds grounds, Call.Report report) {
        Finding stranger = Identity.mismatch(host, record.hardware(), report);
        if (stranger != null) return new Refused(stranger);
        List<Disk> disks = Disks.real(report.disks());
        if (disks.isEmpty()) return refused(Reason.NO_DISK_VISIBLE, "The installer sees no disk.");
        return new Permission(host, record, disks).judge(grounds);
    }

    private Verdict judge(Grounds grounds) {
        // Stamps count on every disk, so that a changed hint can't hide one.
        Disk own = null;
        for (Disk disk : disks) {
            Stamp stamp = disk.stamp();
            if (stamp == null || (stamp.equals(Stamp.UNREADABLE) && partlyWritten(disk))) continue;
            if (stamp.equals(Stamp.UNREADABLE)) {
                return refused(
                        Reason.STAMP_UNREADABLE,
                        "%s has a stamp that is damaged, or of a later format. Nothing was written."
                                .formatted(Disks.describe(disk)));
            }
            if (!stamp.host().equals(host.name()) && !record.formerNames().contains(stamp.host())) {
                return refused(
                        Reason.DISK_OF_ANOTHER_HOST,
                        "%s holds the install of %s. Nothing was written."
                                .formatted(Disks.describe(disk), stamp.host()));
            }
            if (own == null || stamp.reinstall() > stampOf(own).reinstall()) own = disk;
        }
        boolean nothingOnRecord = record.install() == null && !record.has(Mark.RETIRED);
        if (own != null && (nothingOnRecord || stampOf(own).reinstall() > record.reinstall()))
            return new Discovered(own);
        // A roll raises no number, so only the stamp's own id shows that this one has been done already.
        if (grounds == Grounds.ROLLED
                && own != null
                && disks.stream().noneMatch(this::holdsTheInstall)
                && disks.stream().noneMatch(this::partlyWritten)) return new Discovered(own);
        return grounds == Grounds.RETIRED ? erasure(own) : install(grounds, own);
    }

    private Verdict install(Grounds grounds, @Nullable Disk own) {
        Verdict choice = byHints();
        if (!(choice instanceof Granted granted)) return choice;
        Disk root = granted.disks().get(0);
        if (grounds == Grounds.ROLLED && root.stamp() != null && !holdsTheInstall(root) && !partlyWritten(root))
            return new Discovered(root);
        boolean asked = grounds != Grounds.FIRST_INSTALL && !record.has(Mark.UNVERIFIED);
        boolean ours = root.stamp() != null || partlyWritten(root) || (asked && own == null && heldTheInstall(root));
        boolean foreign = root.holdsData() && !ours;
        if (foreign && (grounds == Grounds.ROLLED || !Grounds.takesOver(host, record))) {
            return refused(
                    host.takeover() && grounds != Grounds.ROLLED ? Reason.RECORD_UNVERIFIED : Reason.DISK_NOT_EMPTY,
                    "%s holds data, and was left as it is.".formatted(Disks.describe(root)));
        }
        return new Granted(List.of(root), foreign);
    }

    /** The confirmation was for the install on record. Anything else on the disks needs its own. */
    private Verdict erasure(@Nullable Disk own) {
        Install install = requireNonNull(record.install());
        Disk root = disks.stream().filter(this::partlyWritten).findFirst().orElse(null);
        if (root == null) {
            boolean confirmed = install.stampedAs() == null
                    || (own != null && stampOf(own).attempt().equals(install.id()));
            if (!confirmed) return new Discovered(own);
            root = own;
        }
        if (host.erase() == Host.Erase.ALL) {
            Disk first = root == null ? disks.get(0) : root;
            return new Granted(
                    Stream.concat(Stream.of(first), disks.stream()).distinct().toList(), false);
        }
        return root == null ? byHints() : new Granted(List.of(root), false);
    }

    private Verdict byHints() {
        List<Disk> matching = disks.stream()
                .filter(disk -> Disks.matches(host.rootDisk(), disk))
                .toList();
        if (matching.size() == 1) return new Granted(matching, false);
        if (matching.isEmpty()) {
            return refused(
                    Reason.NO_DISK_MATCHES,
                    "No disk matches %s. The installer sees %s."
                            .formatted(Disks.describe(host.rootDisk()), Disks.describe(disks)));
        }
        return refused(
                Reason.SEVERAL_DISKS_MATCH,
                "%d disks could be the root disk: %s.".formatted(matching.size(), Disks.describe(matching)));
    }

    private boolean holdsTheInstall(Disk disk) {
        return disk.stamp() != null
                && disk.stamp()
                        .attempt()
                        .equals(requireNonNull(record.install()).id());
    }

    /** For a disk without a stamp. When a root disk dies, the data disk may take over its name. */
    private boolean heldTheInstall(Disk disk) {
        Install install = requireNonNull(record.install());
        String key = Disks.key(disk, disks);
        return install.stampedAs() == null || (key.equals(install.disk()) && Disks.isOwnName(key));
    }

    private boolean partlyWritten(Disk disk) {
        String key = Disks.key(disk, disks);
        return key.equals(record.partial()) && (Disks.isOwnName(key) || Identity.sameMachine(host, record));
    }

    private static Stamp stampOf(Disk disk) {
        return requireNonNull(disk.stamp());
    }

    private static Verdict refused(Reason reason, String message) {
        return new Refused(new Finding(reason, message));
    }
}
