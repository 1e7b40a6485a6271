package ingot.simulator;

import io.vertx.core.Future;
import java.util.function.Function;

/** Prints a simulated installer's output on the console at once, and sends it to the daemon in the background. */
final class InstallerLog {
    private static final int FLUSH_TRIES = 4;

    private final MachineBoot boot;
    private final Function<String, Future<?>> post;
    private final StringBuilder unsent = new StringBuilder();

    InstallerLog(MachineBoot boot, Function<String, Future<?>> post) {
        this.boot = boot;
        this.post = post;
    }

    void say(String line) {
        boot.say("installer: " + line);
        boolean shipping = !unsent.isEmpty();
        unsent.append(line).append('\n');
        if (!shipping) ship();
    }

    /** Waits briefly for the last lines to reach the daemon, as the power may be cut next. */
    Future<Void> flush() {
        return boot.until(FLUSH_TRIES, unsent::isEmpty).otherwiseEmpty();
    }

    private void ship() {
        String text = unsent.toString();
        boot.retry(MachineBoot.FOR_EVER, () -> post.apply(text).mapEmpty()).onSuccess(sent -> {
            unsent.delete(0, text.length());
            if (!unsent.isEmpty()) ship();
        });
    }
}
