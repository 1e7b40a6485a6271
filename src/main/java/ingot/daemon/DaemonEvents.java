package ingot.daemon;

import ingot.reconcile.Listener;
import ingot.status.Text;
import ingot.status.Transition;
import ingot.status.host.HostRecord;
import io.quarkus.runtime.Quarkus;
import io.smallrye.reactive.messaging.annotations.Broadcast;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;

/** Passes on what the engine does: transitions through a channel, to all that listen, and the rest to the log. */
@Singleton
public final class DaemonEvents implements Listener {
    static final String TRANSITIONS = "transitions";
    private static final Logger LOG = Logger.getLogger("ingot");

    private final Emitter<Transition> transitions;

    // One revision can change every host at once, which the default buffer would refuse.
    DaemonEvents(
            @Channel(TRANSITIONS) @Broadcast @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
                    Emitter<Transition> transitions) {
        this.transitions = transitions;
    }

    @Override
    public void transition(Transition transition) {
        transitions.send(transition);
    }

    @Override
    public void timeline(String host, String event) {
        LOG.debugf("%s: %s", host, event);
    }

    @Override
    public void installerOutput(String host, String text) {
        // It may hold a token. The host's own log has it, without.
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

    @Singleton
    static final class Log {
        @Incoming(TRANSITIONS)
        void write(Transition transition) {
            // Only the JSON format shows these.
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
    }
}
