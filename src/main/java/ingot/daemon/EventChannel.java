package ingot.daemon;

import ingot.reconcile.Listener;
import java.util.function.Consumer;

/** A listener that delivers the engine's news of hosts to a {@link Provisioner}'s consumers, in the order it came. */
interface EventChannel extends Listener {
    /** Names the consumers. The provisioner calls this once, before it starts the engine. */
    void subscribe(Consumer<HostEvent> logs, Consumer<HostEvent> captures);

    /** Waits, for a limited time, until the consumers have been given every event so far. */
    void flush();
}
