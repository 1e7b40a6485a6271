package ingot.decide.wipe;

import static java.util.Objects.requireNonNull;

import ingot.decide.identity.MachineIdentity;
import ingot.fleet.Host;
import ingot.status.host.DiskMark;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.SeenDisk;
import ingot.status.host.SeenDisk.Contents;
import ingot.status.host.Stamp;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.InstallerAbility;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A disk from the installer's report, classified by what is on it.
 *
 * @param ownStamp the disk's stamp, if it has this host's name and is not known to be another fleet's; otherwise null
 */
public record FoundDisk(Disk disk, SeenDisk seen, @Nullable Stamp ownStamp) {
    private static final Set<String> SHARED = Set.of("vmfs", "vmfs_volume_member", "gpfs", "gfs", "gfs2", "ocfs2");

    private static final String RAID_MEMBER = "linux_raid_member";

    public static List<FoundDisk> in(Call.Report report, Host host, HostRecord record, String fleet) {
        List<Disk> real = DiskMatching.real(report.disks(), host.rootDisk());
        return real.stream()
                .map(disk -> {
                    String key = DiskMatching.key(disk, real);
                    Contents written = contents(disk, host, record, fleet);
                    if (wasBeingWritten(written, key, report, host, record)) written = Contents.UNFINISHED;
                    if (written == Contents.INSTALL && mayBeACopy(disk, key, report, record)) written = Contents.COPY;
                    Contents contents = isShared(disk) ? Contents.SHARED : written;
                    boolean ownStamp = written == Contents.INSTALL
                            || written == Contents.COPY
                            || written == Contents.UNRECORDED_INSTALL
                            || written == Contents.UNPROVEN_INSTALL;
                    return new FoundDisk(
                            disk,
                            new SeenDisk(key, disk.sizeBytes(), contents, words(disk, contents, fleet)),
                            ownStamp ? disk.stamp() : null);
                })
                .toList();
    }

    public String key() {
        return seen.key();
    }

    public Contents contents() {
        return seen.contents();
    }

    public boolean hasTheInstallOf(HostRecord record) {
        return ownStamp != null
                && record.install() != null
                && ownStamp.attempt().equals(record.install().id());
    }

    /** Whether this disk and the other are two members of an array, with the same install. */
    boolean isMirroredBy(FoundDisk other) {
        return !equals(other)
                && Objects.equals(disk.stamp(), other.disk.stamp())
                && Stream.of(this, other)
                        .allMatch(each -> each.disk.details().signatures().contains(RAID_MEMBER));
    }

    private static Contents contents(Disk disk, Host host, HostRecord record, String fleet) {
        Stamp stamp = disk.stamp();
        DiskMark mark = disk.details().mark();
        if (stamp == null && mark != null)
            return mark.fleet().equals(fleet) && isOwnName(mark.host(), host, record)
                    ? Contents.UNFINISHED
                    : Contents.DATA;
        if (stamp == null) return disk.holdsData() ? Contents.DATA : Contents.NOTHING;
        if (stamp.equals(Stamp.UNREADABLE)) return Contents.UNREADABLE_STAMP;
        boolean recorded = record.install() != null
                && stamp.attempt().equals(record.install().id());
        if (!isOwnName(stamp.host(), host, record))
            return recorded && record.formerNames().contains(stamp.host()) ? Contents.COPY : Contents.OTHER_INSTALL;
        if (recorded) return record.has(Mark.UNPROVEN_STAMP) ? Contents.UNPROVEN_INSTALL : Contents.INSTALL;
        if (stamp.fleet() == null) return Contents.UNPROVEN_INSTALL;
        return stamp.fleet().equals(fleet) ? Contents.UNRECORDED_INSTALL : Contents.OTHER_INSTALL;
    }

    /**
     * Whether the disk may be a copy of the recorded install. A copy has the same stamp, so only a serial or a WWN on
     * record tells it from the original.
     */
    private static boolean mayBeACopy(Disk disk, String key, Call.Report report, HostRecord record) {
        List<String> roots = requireNonNull(record.install()).disks();
        if (!roots.isEmpty() && roots.stream().allMatch(DiskMatching::isOwnName)) return !roots.contains(key);
        return DiskMatching.real(report.disks()).stream()
                        .filter(other -> Objects.equals(other.stamp(), disk.stamp()))
                        .count()
                > Math.max(1, roots.size());
    }

    /**
     * Anyone may have put a former name into a record that failed its signature check, so such a name frees no disk.
     */
    private static boolean isOwnName(String name, Host host, HostRecord record) {
        return name.equals(host.name()) || (record.formerNames().contains(name) && !record.has(Mark.UNVERIFIED));
    }

    /**
     * Whether the record shows that this data is ingot's own unfinished write. An installer that leaves no mark on the
     * disk can't prove that, so the record is believed, but only while ingot has kept watching the machine.
     */
    private static boolean wasBeingWritten(
            Contents contents, String key, Call.Report report, Host host, HostRecord record) {
        return (contents == Contents.DATA || contents == Contents.UNREADABLE_STAMP)
                && !report.machine().abilities().contains(InstallerAbility.MARK)
                && key.equals(record.partial())
                && !record.has(Mark.WRITE_UNWATCHED)
                && (DiskMatching.isOwnName(key) || MachineIdentity.sameMachine(host, record));
    }

    private static boolean isShared(Disk disk) {
        return disk.details().signatures().stream().anyMatch(type -> SHARED.contains(type.toLowerCase(Locale.ROOT)));
    }

    /**
     * Describes what is on the disk. A confirmation is tied to this exact text, so the text must tell any two contents
     * apart, and must not be reworded.
     */
    private static String words(Disk disk, Contents contents, String fleet) {
        List<String> signatures = disk.details().signatures();
        String types = signatures.isEmpty() ? "" : " (" + String.join(", ", signatures) + ")";
        Stamp stamp = disk.stamp() == null ? Stamp.UNREADABLE : disk.stamp();
        String install = "the install %s of the host %s".formatted(stamp.attempt(), stamp.host());
        DiskMark mark = disk.details().mark();
        return switch (contents) {
            case NOTHING -> SeenDisk.NOTHING;
            case INSTALL -> SeenDisk.OWN;
            case UNFINISHED -> "what is left of this host's install";
            case COPY -> "what may be a copy of " + install;
            case UNRECORDED_INSTALL -> install;
            case UNPROVEN_INSTALL -> install + ", whose stamp names no fleet";
            case OTHER_INSTALL ->
                install + (stamp.fleet() == null || stamp.fleet().equals(fleet) ? "" : " in another fleet");
            case UNREADABLE_STAMP -> "an install whose stamp is damaged, or of a later format";
            case SHARED -> "a file system that other machines may share" + types;
            case DATA -> {
                if (disk.details().access() == Disk.Access.UNREADABLE) yield "something that can't be read";
                if (mark != null) yield "what is left of an install of the host " + mark.host();
                boolean raid = signatures.stream().anyMatch(type -> type.endsWith("_raid_member"));
                yield (raid ? "a member of a RAID array" : "data") + types;
            }
        };
    }
}
