package ingot.cluster.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP relay on loopback that can cut its connections, or silently drop everything that they carry. */
public final class Relay implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> deaf = ConcurrentHashMap.newKeySet();
    private volatile boolean swallowing;

    private interface Work {
        void run() throws IOException;
    }

    public Relay(int port) throws IOException {
        spawn(() -> {
            while (true) {
                Socket near = listener.accept();
                open.add(near);
                if (swallowing) deaf.add(near);
                spawn(() -> {
                    try (near;
                            var far = new Socket(LOOPBACK, port)) {
                        spawn(() -> copy(far, near, near));
                        copy(near, far, near);
                    }
                });
            }
        });
    }

    private void copy(Socket from, Socket to, Socket near) throws IOException {
        byte[] buffer = new byte[16384];
        to.setTcpNoDelay(true);
        for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
            if (!deaf.contains(near)) to.getOutputStream().write(buffer, 0, length);
        }
        if (!deaf.contains(near)) to.close();
    }

    private static void spawn(Work work) {
        var thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // A socket was closed, which is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    public String endpoint() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** Drops all traffic from now on, without telling either side. */
    public void swallow() {
        swallowing = true;
        deaf.addAll(open);
    }

    /** Lets new connections work again. Connections whose traffic was being dropped stay that way. */
    public void restore() {
        swallowing = false;
    }

    public void cut() throws IOException {
        for (Socket socket : Set.copyOf(open)) socket.close();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
