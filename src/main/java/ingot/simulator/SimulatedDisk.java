package ingot.simulator;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simulated disk, which also counts the writes and erasures that were really made to it. The class is thread-safe.
 */
public final class SimulatedDisk {
    private static final List<String> SYSTEM_SIGNATURES = List.of("ext4", "vfat");

    private final String name;
    private final String serial;
    private final long sizeBytes;

    private boolean holdsData;
    private byte[] stamp = new byte[0];
    private byte[] mark = new byte[0];
    private List<String> signatures = List.of();
    private @Nullable InstalledSystem system;
    private int writesBegun;
    private boolean hasImage;
    private int writesFinished;
    private int erasures;

    SimulatedDisk(String name, String serial, long sizeBytes) {
        this.name = name;
        this.serial = serial;
        this.sizeBytes = sizeBytes;
    }

    /** Returns the device name, such as {@code /dev/sda}. */
    public String name() {
        return name;
    }

    public String serial() {
        return serial;
    }

    public long sizeBytes() {
        return sizeBytes;
    }

    public synchronized boolean holdsData() {
        return holdsData;
    }

    /** Returns the stamp that an install left, or no bytes if the disk has none. */
    public synchronized byte[] stamp() {
        return stamp.clone();
    }

    /** Returns the text of the mark that an installer left, or no bytes if the disk has none. */
    public synchronized byte[] mark() {
        return mark.clone();
    }

    /** Returns the types of file system and volume on the disk, as blkid names them. */
    public synchronized List<String> signatures() {
        return signatures;
    }

    /** Returns whether the latest write has received its whole image, and so needs no daemon to finish. */
    public synchronized boolean hasImage() {
        return hasImage;
    }

    synchronized void imageArrived() {
        hasImage = true;
    }

    public synchronized int writesBegun() {
        return writesBegun;
    }

    public synchronized int writesFinished() {
        return writesFinished;
    }

    /** Returns how many erasures were begun, since an erasure that was cut short has destroyed the data too. */
    public synchronized int erasures() {
        return erasures;
    }

    /** Replaces the contents with someone else's data, which doesn't boot. This does not count as a write. */
    public synchronized void putData() {
        putData(List.of("ext4"));
    }

    /** Does the same as {@link #putData()}, with the given signatures, such as {@code VMFS}. */
    public synchronized void putData(List<String> found) {
        holdsData = true;
        signatures = List.copyOf(found);
        mark = new byte[0];
        stamp = new byte[0];
        system = null;
    }

    /** Replaces the contents with a system that was installed by other means. This does not count as a write. */
    public synchronized void putSystem(String hostName) {
        putData(SYSTEM_SIGNATURES);
        system = new InstalledSystem(hostName, null);
    }

    /** Adds a stamp to the present contents. This does not count as a write. */
    public synchronized void putStamp(byte[] bytes) {
        holdsData = true;
        mark = new byte[0];
        stamp = bytes.clone();
    }

    synchronized @Nullable InstalledSystem system() {
        return system;
    }

    synchronized void beginWrite(byte[] newMark) {
        writesBegun++;
        hasImage = false;
        disable(newMark);
    }

    synchronized void finishWrite(InstalledSystem installed, byte[] newStamp) {
        writesFinished++;
        system = installed;
        stamp = newStamp;
        mark = new byte[0];
        signatures = SYSTEM_SIGNATURES;
    }

    /** Puts the mark in place of the partition table, so that the disk neither boots nor shows a file system. */
    synchronized void disable(byte[] newMark) {
        putData(List.of());
        mark = newMark;
    }

    synchronized void beginErasure(byte[] newMark) {
        erasures++;
        disable(newMark);
    }

    synchronized void finishErasure() {
        holdsData = false;
        mark = new byte[0];
    }
}
