package ingot.decide.wipe;

import static java.util.Objects.requireNonNull;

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
                && !install.disks().contains(disk.key())
                && !disk.key().equals(record.partial());
    }

    /** Returns the disks to write, the root disks first. If the list is empty, {@link #whyNone} gives the reason. */
    List<FoundDisk> chosen() {
        return wipeReason == WipeReason.RETIRED ? erasure() : install();
    }

    /**
     * Returns the root disks, followed by every other disk that has a stamp. Such a disk has first-boot data too, which
     * the new system could take for its own.
     */
    private List<FoundDisk> install() {
        List<FoundDisk> roots = completed(kept());
        if (roots.isEmpty()) return roots;
        return Stream.concat(roots.stream(), all(other -> other.disk().stamp() != null))
                .distinct()
                .toList();
    }

    private List<FoundDisk> erasure() {
        Stream<FoundDisk> own = all(disk ->
                disk.ownStamp() != null || disk.contents().own() || disk.key().equals(record.partial()));
        boolean adopted = record.install() != null && record.install().stampedAs() == null;
        if (host.erase() == Host.Erase.ALL)
            return Stream.concat(own, disks.stream()).distinct().toList();
        if (!adopted) return own.toList();
        List<FoundDisk> roots = completed(asManyAsNeeded(confirmed()));
        return roots.isEmpty()
                ? roots
                : Stream.concat(roots.stream(), own).distinct().toList();
    }

    /** Returns the root disks that are settled before the hints are looked at. */
    private List<FoundDisk> kept() {
        return asManyAsNeeded(
                Stream.of(confirmed(), presentRoots(), stampedUnderTheseHints()).flatMap(each -> each));
    }

    private List<FoundDisk> asManyAsNeeded(Stream<FoundDisk> bestFirst) {
        return bestFirst.distinct().limit(host.rootDisk().count()).toList();
    }

    /**
     * Returns the disks together with those that the hints choose for the free places, or nothing if the hints don't
     * decide. A disk of the present install comes first, because the record names only the first disk of an unfinished
     * write.
     */
    private List<FoundDisk> completed(List<FoundDisk> kept) {
        int free = host.rootDisk().count() - kept.size();
        List<FoundDisk> more = free == 0 ? List.of() : candidates(kept);
        if (more.size() != free) return List.of();
        List<String> present =
                record.install() == null ? List.of() : record.install().disks();
        List<FoundDisk> roots = Stream.concat(kept.stream(), more.stream())
                .sorted(Comparator.comparing((FoundDisk disk) -> !present.contains(disk.key()))
                        .thenComparing(FoundDisk::key))
                .toList();
        boolean oneEach = more.isEmpty()
                || DiskMatching.coverAll(
                        host.rootDisk(), roots.stream().map(FoundDisk::disk).toList());
        return oneEach ? roots : List.of();
    }

    /**
     * Returns the disks that could take the free places. {@code pick} drops those that are larger than need be, but
     * never chooses among disks of one size.
     */
    private List<FoundDisk> candidates(List<FoundDisk> kept) {
        List<FoundDisk> matching = all(disk ->
                        !kept.contains(disk) && DiskMatching.matches(host.rootDisk(), disk.disk()))
                .toList();
        if (host.rootDisk().choice().pick() == null) return matching;
        long largest = matching.stream()
                .mapToLong(disk -> disk.disk().sizeBytes())
                .sorted()
                .limit(host.rootDisk().count() - kept.size())
                .max()
                .orElse(0);
        return matching.stream()
                .filter(disk -> disk.disk().sizeBytes() <= largest)
                .toList();
    }

    /** Returns the disks that a confirmation named, whatever the kernel calls them in this boot. */
    private Stream<FoundDisk> confirmed() {
        List<Target> targets =
                record.cleared() == null ? List.of() : record.cleared().confirmed();
        return targets.stream()
                .filter(target -> target.kind() == Target.Kind.DISK
                        || (target.kind() == Target.Kind.OWN_DISK
                                && target.found().equals(SeenDisk.NOTHING)))
                .limit(host.rootDisk().count())
                .flatMap(target -> all(disk -> disk.key().equals(target.name())));
    }

    /** Returns the disks that may be those of the present install, the surest first. */
    private Stream<FoundDisk> presentRoots() {
        Install install = record.install();
        if (install == null || wipeReason == WipeReason.FIRST_INSTALL || !keepsRootDisk(host, install))
            return Stream.empty();
        return Stream.of(
                        all(disk -> disk.hasTheInstallOf(record) && disk.contents() != Contents.COPY),
                        all(disk -> install.disks().contains(disk.key())
                                && DiskMatching.isOwnName(disk.key())
                                && disk.disk().details().access() == Disk.Access.NORMAL),
                        withLatestStamp(),
                        all(disk -> disk.key().equals(record.partial()) && disk.contents() == Contents.UNFINISHED))
                .flatMap(each -> each);
    }

    /**
     * Returns the disks whose stamp says that today's hints chose them. This works even if the record no longer names
     * the disks.
     */
    private Stream<FoundDisk> stampedUnderTheseHints() {
        String hints = InputDigests.ofHints(host.rootDisk());
        return withLatestStamp()
                .filter(disk -> hints.equals(requireNonNull(disk.ownStamp()).hints()));
    }

    /** Returns the disk with the host's latest stamp, and then any that is the other half of its mirror. */
    Stream<FoundDisk> withLatestStamp() {
        FoundDisk stamped = stamped();
        if (stamped == null) return Stream.empty();
        return Stream.concat(Stream.of(stamped), all(stamped::isMirroredBy));
    }

    private Stream<FoundDisk> all(Predicate<FoundDisk> test) {
        return disks.stream().filter(test);
    }

    Finding whyNone() {
        if (disks.isEmpty()) return new Finding(Reason.NO_DISK_VISIBLE, "The installer sees no disk.");
        List<FoundDisk> kept = wipeReason == WipeReason.RETIRED ? List.of() : kept();
        List<FoundDisk> matching =
                Stream.concat(kept.stream(), candidates(kept).stream()).toList();
        boolean mirror = host.rootDisk().mirror();
        if (matching.size() > host.rootDisk().count())
            return new Finding(
                    Reason.SEVERAL_DISKS_MATCH,
                    "%d disks could be %s: %s.%s"
                            .formatted(
                                    matching.size(),
                                    mirror ? "the two of the mirror" : "the root disk",
                                    describe(matching),
                                    firmwareRaid(matching)));
        String lack = matching.isEmpty() ? "No disk matches" : "A mirror needs two disks, and no second one matches";
        return new Finding(
                Reason.NO_DISK_MATCHES,
                "%s %s. The installer sees %s."
                        .formatted(lack, DiskMatching.describe(host.rootDisk()), describe(disks)));
    }

    private static String firmwareRaid(List<FoundDisk> disks) {
        boolean members = disks.stream()
                .flatMap(disk -> disk.disk().details().signatures().stream())
                .anyMatch(type -> type.endsWith("_raid_member") && !type.startsWith("linux"));
        return members
                ? " Some belong to a RAID that the firmware made, such as Intel VROC. ingot can't install on that volume, and writing one member breaks it."
                : "";
    }

    private static String describe(List<FoundDisk> disks) {
        return DiskMatching.describe(disks.stream().map(FoundDisk::disk).toList());
    }
}
