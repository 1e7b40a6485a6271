package ingot.simulation.world;

import ingot.boot.Order;
import ingot.status.report.Disk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A server's disk bays: which disks are present, and what the installer's kernel calls them in this boot. */
public final class Bays {
    public enum State {
        SEEN,
        /** The bay is empty, or its disk has died. */
        GONE,
        /** The installer has no driver for the disk's controller. */
        UNSEEN
    }

    public final State[] state = {State.SEEN, State.SEEN};
    /** Whether the kernel names the two disks the other way round. */
    public boolean swapped;
    /** The chance that the kernel names swap at a boot. */
    public double swapping;

    /** The number of a disk that refuses writes, or null if all disks accept them. */
    public Integer readOnly;

    private final Server server;

    Bays(Server server) {
        this.server = server;
    }

    static String device(int place) {
        return "/dev/sd" + (char) ('a' + place);
    }

    static String serial(int machine, int disk) {
        return "SN-" + machine + "-" + disk;
    }

    public static int numberOf(Disk disk) {
        return disk.serial().charAt(disk.serial().length() - 1) - '0';
    }

    /** Returns the numbers of the disks that the order installs on. */
    public static List<Integer> roots(Order.Write order) {
        return Stream.of(order.disk(), order.mirror())
                .flatMap(Stream::ofNullable)
                .map(Bays::numberOf)
                .toList();
    }

    public String serial(int disk) {
        return serial(server.number, disk);
    }

    /** Returns the numbers of the disks that the installer sees, in the order of their kernel names. */
    public List<Integer> seen() {
        List<Integer> seen = new ArrayList<>();
        for (int disk = 0; disk < state.length; disk++) {
            if (state[disk] == State.SEEN) seen.add(disk);
        }
        if (swapped) Collections.reverse(seen);
        return seen;
    }

    public List<String> unclaimedControllers() {
        return List.of(state).contains(State.UNSEEN) ? List.of("0000:3b:00.0 (1000:10e2)") : List.of();
    }

    /** Returns the numbers of the disks that the host's hints match in this boot. */
    public List<Integer> matching(Wish wish) {
        List<Integer> seen = seen();
        if (wish.mirror) return wish.hint != Wish.Hint.SERIAL || wish.diskOf == server.number ? seen : List.of();
        return switch (wish.hint) {
            case NONE -> seen;
            case NAME -> wish.rootDisk < seen.size() ? List.of(seen.get(wish.rootDisk)) : List.of();
            case SERIAL ->
                wish.diskOf == server.number && seen.contains(wish.rootDisk) ? List.of(wish.rootDisk) : List.of();
        };
    }

    /** Returns the disks as the installer reports them. The installer of 0.1.0 reports neither signatures nor marks. */
    List<Disk> report(boolean oldInstaller) {
        List<Integer> seen = seen();
        return IntStream.range(0, seen.size())
                .mapToObj(place -> {
                    Server.Content content = server.disks[seen.get(place)];
                    return new Disk(
                            device(place),
                            1L << 36,
                            "Disk",
                            serial(seen.get(place)),
                            null,
                            null,
                            false,
                            content.kind() != Server.Kind.BLANK,
                            content.stamp(),
                            oldInstaller ? Disk.Details.NONE : details(content));
                })
                .toList();
    }

    private static Disk.Details details(Server.Content content) {
        List<String> signatures = content.signature() == null ? List.of() : List.of(content.signature());
        return new Disk.Details(
                null, null, null, null, null, List.of(), List.of(), Disk.Access.NORMAL, signatures, content.mark());
    }
}
