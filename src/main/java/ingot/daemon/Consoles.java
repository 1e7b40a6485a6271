package ingot.daemon;

import ingot.bmc.BmcException;
import ingot.bmc.SerialConsole;
import ingot.status.report.BmcFault;
import io.vertx.core.Context;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares each BMC's single console among its viewers, and reopens a lost console for as long as a viewer stays. Any
 * thread may call {@link #execute}. All other methods must run in a task that was passed to it.
 */
final class Consoles implements Executor {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    interface Opener {
        CompletionStage<SerialConsole> open(String host, Consumer<byte[]> output);
    }

    /** Receives a console's output. A viewer may leave from within any of these methods. */
    interface Viewer {
        void opened();

        void output(byte[] bytes);

        /** Reports that the console has ended or, if there is a fault, that it could not be opened. */
        void lost(@Nullable BmcFault fault);
    }

    private final Context context;
    private final Opener opener;
    private final Map<String, Shared> byHost = new HashMap<>();
    private boolean closed;

    Consoles(Context context, Opener opener) {
        this.context = context;
        this.opener = opener;
    }

    @Override
    public void execute(Runnable task) {
        try {
            context.runOnContext(nothing -> task.run());
        } catch (RejectedExecutionException vertxHasStopped) {
            // Every console has stopped with Vert.x, so the task has nothing left to do.
        }
    }

    void join(String host, Viewer viewer) {
        Shared shared = byHost.computeIfAbsent(host, Shared::new);
        shared.viewers.add(viewer);
        if (shared.console != null) viewer.opened();
        else shared.open();
    }

    void leave(String host, Viewer viewer) {
        Shared shared = byHost.get(host);
        if (shared != null && shared.viewers.remove(viewer)) shared.endIfUnwatched();
    }

    /**
     * Sends keys to the console. They are dropped while the console is lost, because keys that arrive late could answer
     * another prompt.
     */
    void type(String host, byte[] input) {
        Shared shared = byHost.get(host);
        if (shared != null && shared.console != null) shared.console.send(input);
    }

    /** Stops opening consoles. Those that are open end when the daemon logs out of their BMCs. */
    void close() {
        closed = true;
    }

    private final class Shared {
        final Set<Viewer> viewers = new LinkedHashSet<>();

        @Nullable
        SerialConsole console;

        private final String host;
        private boolean opening;
        private long timer = -1;
        private long pause = FIRST_PAUSE_MILLIS;

        Shared(String host) {
            this.host = host;
        }

        void open() {
            if (opening || closed) return;
            context.owner().cancelTimer(timer);
            opening = true;
            opener.open(host, bytes -> execute(() -> tell(viewer -> viewer.output(bytes))))
                    .whenCompleteAsync(
                            (opened, error) -> {
                                opening = false;
                                if (error == null) use(opened);
                                else lose(BmcException.faultOf(error));
                            },
                            Consoles.this);
        }

        private void use(SerialConsole opened) {
            console = opened;
            long since = System.nanoTime();
            opened.ended()
                    .whenCompleteAsync(
                            (done, error) -> {
                                if (!opened.equals(console)) return;
                                console = null;
                                // Reset the pause only if the console lasted. A BMC that ends each console at once is
                                // asked less and less often.
                                if ((System.nanoTime() - since) / 1_000_000 > pause) pause = FIRST_PAUSE_MILLIS;
                                lose(null);
                            },
                            Consoles.this);
            tell(Viewer::opened);
            endIfUnwatched();
        }

        private void lose(@Nullable BmcFault fault) {
            // Each try at a silent BMC blocks the engine's own requests to it for a whole timeout.
            if (fault != null && fault.kind() == BmcFault.Kind.SILENT) pause = Math.max(pause, 4_000);
            timer = context.owner().setTimer(pause, id -> open());
            pause = Math.min(pause * 4, LONGEST_PAUSE_MILLIS);
            tell(viewer -> viewer.lost(fault));
            endIfUnwatched();
        }

        private void tell(Consumer<Viewer> news) {
            List.copyOf(viewers).forEach(news);
        }

        /**
         * Closes the console if no viewer is left. A console that is still being opened stays listed, or the next
         * viewer would find it in use.
         */
        void endIfUnwatched() {
            if (!viewers.isEmpty() || opening) return;
            byHost.remove(host, this);
            context.owner().cancelTimer(timer);
            if (console != null) console.close();
            console = null;
        }
    }
}
