package ingot.simulator;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Finds ports for a daemon that is stopped and started again. The ports lie below the range that the kernel gives to
 * clients. Otherwise a machine that keeps calling the stopped daemon would sooner or later be given the daemon's port.
 */
public final class FreePorts {
    private static final int FIRST = 20_000;
    private static final int END = 32_768;
    private static final int TRIES = 100;

    private FreePorts() {}

    /** Returns the first of {@code count} consecutive ports that are now free on loopback, for both TCP and UDP. */
    public static int inARow(int count) {
        return ThreadLocalRandom.current()
                .ints(TRIES, FIRST, END - count)
                .filter(first -> IntStream.range(first, first + count).allMatch(FreePorts::isFree))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Found no " + count + " free ports in a row on " + Lan.LOOPBACK + "."));
    }

    private static boolean isFree(int port) {
        try (var udp = new DatagramSocket(port, InetAddress.getLoopbackAddress());
                var tcp = new ServerSocket()) {
            tcp.bind(udp.getLocalSocketAddress());
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
