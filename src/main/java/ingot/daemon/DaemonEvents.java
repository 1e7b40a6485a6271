package ingot.daemon;

import ingot.status.Text;
import ingot.status.Transition;
import ingot.status.host.HostRecord;
import io.quarkus.runtime.Quarkus;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.reactive.messaging.annotations.Broadcast;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;

/**
 * Publishes what the engine does. News of hosts goes through a Reactive Messaging channel to the hosts' logs, the
 * console captures, the daemon's log and the metrics. News of the daemon itself goes straight to the daemon's log.
 *
 * <p>Every consumer of the channel must be {@code @NonBlocking}. That keeps it on the {@link EventQueue}'s thread, so
 * the queue is the only buffer, and an event has been consumed once the queue has sent it.
 */
@Singleton
public final class DaemonEvents implements EventChannel {
    static final String HOSTS = "hosts";
    private static final Duration FLUSH_WITHIN = Duration.ofSeconds(2);
    private static final Logger LOG = Logger.getLogger("ingot");

    private final EventQueue queue;

    // A standby has no provisioner, and so has neither of these.
    private volatile Consumer<HostEvent> logs = event -> {};
    private volatile Consumer<HostEvent> captures = event -> {};

    DaemonEvents(@Channel(HOSTS) @Broadcast Emitter<HostEvent> channel) {
        this.queue = new EventQueue(event -> deliver(event, channel::send, "the channel of events"), this::notice);
    }

    @Override
    public void subscribe(Consumer<HostEvent> logs, Consumer<HostEvent> captures) {
        this.logs = logs;
        this.captures = captures;
    }

    @Override
    public void flush() {
        if (!queue.flush(FLUSH_WITHIN)) notice("The last events of hosts were not logged.");
    }

    @Override
    public void transition(Transition transition) {
        queue.offer(new HostEvent.StatusChanged(transition));
    }

    @Override
    public void timeline(String host, String event) {
        queue.offer(new HostEvent.BootStep(host, event));
    }

    @Override
    public void installerOutput(String host, String text) {
        queue.offer(new HostEvent.InstallerOutput(host, text));
    }

    /**
     * Feeds the hosts' logs and then the console captures. They share one consumer because the channel calls its
     * consumers in any order, and a failure must be in the log before the console's output that explains it.
     */
    @Incoming(HOSTS)
    @NonBlocking
    void writeHostLog(HostEvent event) {
        deliver(event, logs, "the hosts' logs");
        deliver(event, captures, "the console captures");
    }

    @Incoming(HOSTS)
    @NonBlocking
    void writeDaemonLog(HostEvent event) {
        if (event instanceof HostEvent.StatusChanged changed) log(changed.transition());
        if (event instanceof HostEvent.BootStep step) LOG.debugf("%s: %s", step.host(), step.text());
    }

    /** Reports a consumer's exception, which the channel would otherwise swallow. */
    private void deliver(HostEvent event, Consumer<HostEvent> consumer, String name) {
        try {
            consumer.accept(event);
        } catch (RuntimeException e) {
            error(name, e);
        }
    }

    private static void log(Transition transition) {
        // Only the JSON log format shows these fields.
        Map<String, String> fields = new HashMap<>();
        HostRecord record = transition.after();
        fields.put("host", transition.host());
        fields.put("phase", record.phase().toString());
        if (record.stage() != null) fields.put("stage", record.stage().toString());
        if (record.reason() != null) fields.put("reason", record.reason().toString());
        fields.forEach(MDC::put);
        LOG.infof("%s: %s", transition.host(), transition.describe());
        fields.keySet().forEach(MDC::remove);
    }

    @Override
    public void notice(String message) {
        LOG.info(Text.plain(message));
    }

    @Override
    public void halted(String why) {
        fatal(why);
        Quarkus.asyncExit(1);
    }

    void fatal(String why) {
        LOG.error(why);
    }

    @Override
    public void error(String what, Throwable error) {
        LOG.error("A fault in ingot, in " + what + ". Please report it.", error);
    }
}
