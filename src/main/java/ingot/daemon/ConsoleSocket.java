package ingot.daemon;

import ingot.status.Text;
import ingot.status.report.BmcFault;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Connects a person's WebSocket to a host's console. Binary messages carry the console's bytes. A text message is a
 * keyword followed by a sentence about the connection.
 */
public final class ConsoleSocket implements Consoles.Viewer {
    public static final String OPEN = "open ";
    public static final String REFUSED = "refused ";
    private static final String LOST = "lost ";

    /** Pings keep the server and any proxy from closing a quiet console as an idle connection. */
    private static final long PING_MILLIS = 30_000;

    private static final int BACKLOG_BYTES = 1 << 20;

    private final String host;
    private final ServerWebSocket socket;
    private boolean wasOpen;
    private @Nullable String lastNews;

    private ConsoleSocket(String host, ServerWebSocket socket) {
        this.host = host;
        this.socket = socket;
    }

    static void attach(Vertx vertx, Consoles consoles, String host, ServerWebSocket socket) {
        var viewer = new ConsoleSocket(host, socket);
        long pinger = vertx.setPeriodic(PING_MILLIS, id -> socket.writePing(Buffer.buffer()));
        socket.setWriteQueueMaxSize(BACKLOG_BYTES);
        socket.binaryMessageHandler(keys -> consoles.execute(() -> consoles.type(host, keys.getBytes())));
        socket.exceptionHandler(broken -> socket.close());
        consoles.execute(() -> consoles.join(host, viewer));
        socket.closeHandler(closed -> {
            vertx.cancelTimer(pinger);
            consoles.execute(() -> consoles.leave(host, viewer));
        });
    }

    @Override
    public void opened() {
        wasOpen = true;
        tell(OPEN + "Connected to the console of " + host + ".");
    }

    @Override
    public void output(byte[] bytes) {
        // A serial line can't be paused, so a viewer that doesn't keep up misses some output.
        if (keepsUp()) socket.writeBinaryMessage(Buffer.buffer(bytes));
    }

    @Override
    public void lost(@Nullable BmcFault fault) {
        String why = fault == null ? "" : " " + Text.plain(fault.detail());
        if (wasOpen) {
            tell(LOST + "The BMC's console is lost, and will be opened again." + why);
        } else {
            tell(REFUSED + "The BMC of " + host + " gives no console." + why);
            socket.close();
        }
    }

    private void tell(String news) {
        if (!Objects.equals(news, lastNews) && keepsUp()) socket.writeTextMessage(news);
        lastNews = news;
    }

    private boolean keepsUp() {
        try {
            return !socket.writeQueueFull();
        } catch (IllegalStateException closed) {
            return false;
        }
    }
}
