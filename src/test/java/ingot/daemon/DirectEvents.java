package ingot.daemon;

import ingot.reconcile.Listener;
import ingot.reconcile.Meter;
import ingot.status.Transition;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Stands in for {@link DaemonEvents} where Quarkus does not run. It calls the consumers on the sender's thread. */
public final class DirectEvents implements EventChannel {
    private final Listener listener;
    private volatile Consumer<HostEvent> consumers = event -> {};

    private DirectEvents(Listener listener) {
        this.listener = listener;
    }

    public static Provisioner startProvisioner(DaemonSettings settings, Vertx vertx, Listener listener, Meter meter) {
        return startProvisioner(settings, vertx, listener, meter, () -> true);
    }

    /** Starts a provisioner that decides nothing and sends nothing to a BMC once {@code alive} is false. */
    public static Provisioner startProvisioner(
            DaemonSettings settings, Vertx vertx, Listener listener, Meter meter, BooleanSupplier alive) {
        return Provisioner.start(
                settings, DataDirectory.open(settings), vertx, new DirectEvents(listener), meter, alive);
    }

    /** Closes a provisioner without its last logouts and its last push. */
    public static void abandon(Provisioner provisioner) {
        provisioner.close(() -> CompletableFuture.completedFuture(null));
    }

    @Override
    public void subscribe(Consumer<HostEvent> logs, Consumer<HostEvent> captures) {
        consumers = logs.andThen(captures);
    }

    @Override
    public void flush() {
        // Every event was delivered when it was sent.
    }

    @Override
    public void transition(Transition transition) {
        consumers.accept(new HostEvent.StatusChanged(transition));
        listener.transition(transition);
    }

    @Override
    public void timeline(String host, String event) {
        consumers.accept(new HostEvent.BootStep(host, event));
        listener.timeline(host, event);
    }

    @Override
    public void installerOutput(String host, String text) {
        consumers.accept(new HostEvent.InstallerOutput(host, text));
        listener.installerOutput(host, text);
    }

    @Override
    public void notice(String message) {
        listener.notice(message);
    }

    @Override
    public void halted(String why) {
        listener.halted(why);
    }

    @Override
    public void error(String what, Throwable error) {
        listener.error(what, error);
    }
}
