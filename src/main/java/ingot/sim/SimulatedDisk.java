package ingot.sim;

import org.jspecify.annotations.Nullable;

/** A disk, and the truth of what was done to it. Any thread may call. */
public final class SimulatedDisk {
    private final String name;
    private final String serial;
    private final long sizeBytes;

    private boolean holdsData;
    private byte[] stamp = new byte[0];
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

    /** Such as {@code /dev/sda}. */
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

    /** Empty if there is none. */
    public synchronized byte[] stamp() {
        return stamp.clone();
    }

    /** Whether the write that was begun last has all of its image, and so needs no daemon to finish. */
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

    /** Counts those begun: one that was cut short has destroyed the data too. */
    public synchronized int erasures() {
        return erasures;
    }

    /** Replaces the contents with someone's data, which doesn't boot. Counts as no write. */
    public synchronized void putData() {
        holdsData = true;
        stamp = new byte[0];
        system = null;
    }

    /** Replaces the contents with a system that was installed by other means. Counts as no write. */
    public synchronized void putSystem(String hostName) {
        putData();
        system = new InstalledSystem(hostName, null);
    }

    /** Adds a stamp to whatever is there. Counts as no write. */
    public synchronized void putStamp(byte[] bytes) {
        holdsData = true;
        stamp = bytes.clone();
    }

    synchronized @Nullable InstalledSystem system() {
        return system;
    }

    synchronized void beginWrite() {
        writesBegun++;
        hasImage = false;
        putData();
    }

    synchronized void finishWrite(InstalledSystem installed, byte[] newStamp) {
        writesFinished++;
        system = installed;
        stamp = newStamp;
    }

    synchronized void beginErasure() {
        erasures++;
        putData();
    }

    synchronized void finishErasure() {
        holdsData = false;
    }
}
