package ingot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import ingot.boot.KeyValues;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Simulates the operating system on a disk. The system knows only what its first-boot data told it. */
final class InstalledSystem {
    record CallHome(String url, String pin, String token, boolean member) {}

    private static final Pattern HOST_NAME = Pattern.compile("(?m)^local-hostname: \"(.*)\"$");
    private static final Pattern CALL_HOME =
            Pattern.compile("(?m)^url='(.*)'\npin='(.*)'\ntoken='(.*)'$(\nmember=yes$)?");

    private final String hostName;
    /** How the system calls the daemon, or null if the system was installed by other means. */
    private final @Nullable CallHome callHome;
    /** The agent of a cluster member, or null until the system has first started as a member. */
    private @Nullable NodeAgent agent;
    /** The disks of the system's array, or none if it was written to one disk. */
    private volatile List<SimulatedDisk> mirror = List.of();

    InstalledSystem(String hostName, @Nullable CallHome callHome) {
        this.hostName = hostName;
        this.callHome = callHome;
    }

    static InstalledSystem configuredBy(Map<String, String> files) {
        Matcher name = HOST_NAME.matcher(files.getOrDefault("meta-data", ""));
        return of(name.find() ? name.group(1) : "localhost", files.getOrDefault("user-data", ""));
    }

    static InstalledSystem ignitedBy(byte[] config) {
        Map<String, String> files = new HashMap<>();
        try {
            for (JsonNode file : new ObjectMapper().readTree(config).at("/storage/files")) {
                String url = file.at("/contents/source").asText();
                files.put(
                        file.path("path").asText(),
                        new String(Base64.getDecoder().decode(url.substring(url.indexOf(',') + 1)), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return of(
                files.getOrDefault("/etc/hostname", "localhost").strip(),
                files.getOrDefault("/etc/ingot/call-home", ""));
    }

    private static InstalledSystem of(String hostName, String script) {
        Matcher call = CALL_HOME.matcher(script);
        return new InstalledSystem(
                hostName,
                call.find() ? new CallHome(call.group(1), call.group(2), call.group(3), call.group(4) != null) : null);
    }

    void mirrorOn(List<SimulatedDisk> disks) {
        mirror = disks;
    }

    private String mirrorState() {
        if (mirror.isEmpty()) return "";
        boolean whole = mirror.stream().allMatch(disk -> equals(disk.system()));
        return new KeyValues().add("mirror", whole ? "whole" : "degraded").text();
    }

    void start(MachineBoot boot) {
        boot.say("Booting from disk");
        if (boot.machine.has(Fault.INSTALL_NEVER_BOOTS)) {
            boot.say("Kernel panic - not syncing: VFS: Unable to mount root fs");
            return;
        }
        boot.act(() -> boot.machine.setRunning(hostName));
        boot.say(hostName + " login:");
        CallHome call = callHome;
        if (call == null) return;
        NodeAgent member = call.member() ? agent(boot) : null;
        if (member != null) boot.act(() -> boot.machine.setAgent(member));
        boot.retry(
                        MachineBoot.FOR_EVER,
                        () -> new WebClient(boot)
                                .call(call.url(), call.pin(), call.token(), mirrorState())
                                .compose(reply -> isLast(reply)
                                        ? Future.succeededFuture(reply.one("order"))
                                        : Future.<String>failedFuture("told to wait")))
                .onSuccess(order -> {
                    if (member != null && order.equals("done")) new Reporter(boot, call, member).start();
                });
    }

    static boolean isLast(KeyValues reply) {
        return Set.of("done", "unknown").contains(reply.one("order"));
    }

    private @Nullable NodeAgent agent(MachineBoot boot) {
        KubeadmProgram kubeadm = boot.lan.kubeadm;
        if (kubeadm == null) boot.say("This rack was given no kubeadm, so none of its hosts can join a cluster.");
        else if (agent == null) agent = new NodeAgent(kubeadm, KubeadmProgram.VERSION, boot.machine::has);
        return agent;
    }
}
