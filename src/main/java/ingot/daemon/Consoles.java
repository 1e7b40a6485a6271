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
 * Shares each BMC's one console among its viewers, and opens it again for as long as any stays. Only {@link #execute}
 * is for any thread; all else runs in it.
 */
final class Consoles implements Executor {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    interface Opener {
        CompletionStage<SerialConsole> open(String host, Consumer<byte[]> output);
    }

    /** It may leave from within any of these. */
    interface Viewer {
        void opened();

        void output(byte[] bytes);

        /** The console has ended or, with a fault, could not be opened. */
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
            // And with it every console.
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

    /** Dropped while the console is lost: keys that arrive late could answer another question. */
    void type(String host, byte[] input) {
        Shared shared = byHost.get(host);
        if (shared != null && shared.console != null) shared.console.send(input);
    }

    /** Opens none from now on. Those that are open end with their sessions. */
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
                                // A BMC that ends each console at once is asked less and less often.
                                if ((System.nanoTime() - since) / 1_000_000 > pause) pause = FIRST_PAUSE_MILLIS;
                                lose(null);
                            },
                            Consoles.this);
            tell(Viewer::opened);
            endIfUnwatched();
        }

        private void lose(@Nullable BmcFault fault) {
            // Each try at a silent BMC keeps the engine from it for a whole timeout.
            if (fault != null && fault.kind() == BmcFault.Kind.SILENT) pause = Math.max(pause, 4_000);
            timer = context.owner().setTimer(pause, id -> open());
            pause = Math.min(pause * 4, LONGEST_PAUSE_MILLIS);
            tell(viewer -> viewer.lost(fault));
            endIfUnwatched();
        }

        private void tell(Consumer<Viewer> news) {
            List.copyOf(viewers).forEach(news);
        }

        /** One that is being opened stays listed, or the next viewer would find the console taken by it. */
        void endIfUnwatched() {
            if (!viewers.isEmpty() || opening) return;
            byHost.remove(host, this);
            context.owner().cancelTimer(timer);
            if (console != null) console.close();
            console = null;
        }
    }
}
