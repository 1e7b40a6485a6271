package ingot.decide.wipe;

import ingot.decide.drift.InputDigests;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.SeenDisk;
import ingot.status.host.SeenDisk.Contents;
import ingot.status.host.Target;
import ingot.status.report.Disk;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the disks that an install or an erasure is for. {@link WipeRules} decides whether they may be written. */
public record DiskSelection(Host host, HostRecord record, WipeReason wipeReason, List<FoundDisk> disks) {
    /** Whether a reinstall goes to the disk of the present install, rather than to the disk that the hints match. */
    public static boolean keepsRootDisk(Host host, Install install) {
        return install.hints() == null
                ? !DiskMatching.namesADisk(host.rootDisk())
                : install.hints().equals(InputDigests.ofHints(host.rootDisk()));
    }

    /** Returns the disk with this host's latest stamp, or null if no disk has a stamp of this host. */
    @Nullable
    FoundDisk stamped() {
        return disks.stream()
                .filter(disk -> disk.ownStamp() != null)
                .max(Comparator.comparingInt(DiskSelection::reinstallOf)
                        .thenComparing(disk -> disk.hasTheInstallOf(record))
                        .thenComparing(disk -> DiskMatching.matches(host.rootDisk(), disk.disk())))
                .orElse(null);
    }

    private static int reinstallOf(FoundDisk disk) {
        return disk.ownStamp() == null ? -1 : disk.ownStamp().reinstall();
    }

    /**
     * Whether the disks show another install than the record knows, in which case the reason for this write may be
     * gone.
     */
    boolean contradictsTheRecord() {
        FoundDisk stamped = stamped();
        Install install = record.install();
        if (stamped != null && reinstallOf(stamped) > record.reinstall()) return true;
        if (install == null && stamped != null && !record.has(Mark.RETIRED)) return true;
        if (install == null)
            return wipeReason == WipeReason.RETIRED && erasure().isEmpty();
        // The numbers above show nothing for a roll, which keeps the reinstall number, or for an erasure. Both were
        // meant for one install, so its id must be in a stamp.
        if (wipeReason != WipeReason.ROLLED && wipeReason != WipeReason.RETIRED) return false;
        if (disks.stream().anyMatch(disk -> disk.hasTheInstallOf(record))) return false;
        if (stamped == null && (wipeReason == WipeReason.ROLLED || install.stampedAs() == null)) return false;
        return disks.stream().noneMatch(disk -> disk.key().equals(record.partial()) && disk.ownStamp() == null);
    }

    /**
     * Whether the hints chose this disk only because the disk of the present install is gone, and no write has begun on
     * it.
     */
    boolean replacesLostRoot(FoundDisk disk) {
        Install install = record.install();
        return wipeReason != WipeReason.FIRST_INSTALL
                && install != null
                && install.disk() != null
                && DiskMatching.isOwnName(install.disk())
                && keepsRootDisk(host, install)
                && !disk.key().equals(install.disk())
                && !disk.key().equals(record.partial());
    }

    /** Returns the disks to write, the root disk first. If the list is empty, {@link #whyNone} gives the reason. */
    List<FoundDisk> chosen() {
        return wipeReason == WipeReason.RETIRED ? erasure() : install();
    }

    /**
     * Returns the root disk, followed by every other disk that has a stamp. Such a disk has first-boot data too, which
     * the new system could take for its own.
     */
    private List<FoundDisk> install() {
        return confirmed().or(this::presentRoot).or(this::stampedUnderTheseHints).or(this::byHints).stream()
                .flatMap(root -> Stream.concat(
                        Stream.of(root),
                        disks.stream().filter(other -> other.disk().stamp() != null)))
                .distinct()
                .toList();
    }

    private List<FoundDisk> erasure() {
        Stream<FoundDisk> own = disks.stream()
                .filter(disk -> disk.ownStamp() != null
                        || disk.contents().own()
                        || disk.key().equals(record.partial()));
        boolean adopted = record.install() != null && record.install().stampedAs() == null;
        if (host.erase() == Host.Erase.ALL)
            return Stream.concat(own, disks.stream()).distinct().toList();
        if (!adopted) return own.toList();
        return confirmed().or(this::byHints).stream()
                .flatMap(root -> Stream.concat(Stream.of(root), own))
                .distinct()
                .toList();
    }

    /** Returns the disk that a confirmation named, whatever the kernel calls that disk in this boot. */
    private Optional<FoundDisk> confirmed() {
        List<Target> targets =
                record.cleared() == null ? List.of() : record.cleared().confirmed();
        return targets.stream()
                .filter(target -> target.kind() == Target.Kind.DISK
                        || (target.kind() == Target.Kind.OWN_DISK
                                && target.found().equals(SeenDisk.NOTHING)))
                .findFirst()
                .flatMap(target -> first(disk -> disk.key().equals(target.name())));
    }

    private Optional<FoundDisk> presentRoot() {
        Install install = record.install();
        if (install == null || wipeReason == WipeReason.FIRST_INSTALL || !keepsRootDisk(host, install))
            return Optional.empty();
        return first(disk -> disk.hasTheInstallOf(record) && disk.contents() != Contents.COPY)
                .or(() -> first(disk -> disk.key().equals(install.disk())
                        && DiskMatching.isOwnName(disk.key())
                        && disk.disk().details().access() == Disk.Access.NORMAL))
                .or(() -> Optional.ofNullable(stamped()))
                .or(() -> first(disk -> disk.key().equals(record.partial()) && disk.contents() == Contents.UNFINISHED));
    }

    /**
     * Returns the disk whose stamp says that today's hints chose it. This works even if the record no longer names the
     * disk.
     */
    private Optional<FoundDisk> stampedUnderTheseHints() {
        String hints = InputDigests.ofHints(host.rootDisk());
        return Optional.ofNullable(stamped())
                .filter(disk ->
                        disk.ownStamp() != null && hints.equals(disk.ownStamp().hints()));
    }

    private Optional<FoundDisk> byHints() {
        List<FoundDisk> matching = matching();
        return matching.size() == 1 ? Optional.of(matching.get(0)) : Optional.empty();
    }

    private List<FoundDisk> matching() {
        return disks.stream()
                .filter(disk -> DiskMatching.matches(host.rootDisk(), disk.disk()))
                .toList();
    }

    private Optional<FoundDisk> first(Predicate<FoundDisk> test) {
        return disks.stream().filter(test).findFirst();
    }

    Finding whyNone() {
        if (disks.isEmpty()) return new Finding(Reason.NO_DISK_VISIBLE, "The installer sees no disk.");
        List<FoundDisk> matching = matching();
        return matching.isEmpty()
                ? new Finding(
                        Reason.NO_DISK_MATCHES,
                        "No disk matches %s. The installer sees %s."
                                .formatted(DiskMatching.describe(host.rootDisk()), describe(disks)))
                : new Finding(
                        Reason.SEVERAL_DISKS_MATCH,
                        "%d disks could be the root disk: %s.".formatted(matching.size(), describe(matching)));
    }

    private static String describe(List<FoundDisk> disks) {
        return DiskMatching.describe(disks.stream().map(FoundDisk::disk).toList());
    }
}
