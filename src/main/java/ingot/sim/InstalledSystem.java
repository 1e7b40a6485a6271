package ingot.sim;

import io.vertx.core.Future;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operating system on a disk. It knows only what its first-boot data told it. */
final class InstalledSystem {
    record CallHome(String url, String pin, String token) {}

    private static final Pattern HOST_NAME = Pattern.compile("(?m)^local-hostname: \"(.*)\"$");
    private static final Pattern CALL_HOME = Pattern.compile("(?m)^url='(.*)'\npin='(.*)'\ntoken='(.*)'$");

    private final String hostName;
    /** Absent from a system that was installed by other means. */
    private final @Nullable CallHome callHome;

    InstalledSystem(String hostName, @Nullable CallHome callHome) {
        this.hostName = hostName;
        this.callHome = callHome;
    }

    static InstalledSystem configuredBy(Map<String, String> files) {
        Matcher name = HOST_NAME.matcher(files.getOrDefault("meta-data", ""));
        Matcher call = CALL_HOME.matcher(files.getOrDefault("user-data", ""));
        return new InstalledSystem(
                name.find() ? name.group(1) : "localhost",
                call.find() ? new CallHome(call.group(1), call.group(2), call.group(3)) : null);
    }

    void start(Boot boot) {
        boot.say("Booting from disk");
        if (boot.machine.has(Fault.INSTALL_NEVER_BOOTS)) {
            boot.say("Kernel panic - not syncing: VFS: Unable to mount root fs");
            return;
        }
        boot.act(() -> boot.machine.setRunning(hostName));
        boot.say(hostName + " login:");
        CallHome call = callHome;
        if (call == null) return;
        boot.retry(
                Boot.FOR_EVER,
                () -> new WebClient(boot)
                        .call(call.url(), call.pin(), call.token(), "")
                        .compose(reply -> Set.of("done", "unknown").contains(reply.one("order"))
                                ? Future.succeededFuture()
                                : Future.failedFuture("told to wait")));
    }
}
