package ingot.e2e.harness;

import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.daemon.DaemonSettings;
import ingot.git.GitSettings;
import ingot.simulator.FreePorts;
import ingot.simulator.Rack;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The command-line flags of the next daemon that a test starts. The key lies outside the data directory, so that a test
 * can lose either one alone.
 */
public final class Flags {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final String LOOPBACK = "127.0.0.1";

    public String repo = "unset";
    public Path dataDir;
    public Path key;
    public String path = ".";

    public @Nullable String statusBranch;

    public boolean claim;
    public DhcpMode dhcp = DhcpMode.SERVER;
    public List<Path> allowedSigners = List.of();
    List<String> lostKeys = List.of();

    /** Further arguments, which only a packaged daemon gets. */
    public List<String> more = List.of();

    private final Rack rack;
    private int firstPort;

    public Flags(Path dir, Rack rack) {
        this.rack = rack;
        dataDir = dir.resolve("data");
        key = dir.resolve("key");
        takeNewPorts();
    }

    /** Chooses new ports for the next daemon, and makes the machines boot from those ports from now on. */
    public void takeNewPorts() {
        firstPort = FreePorts.inARow(5);
        cabling().run();
    }

    /**
     * Returns a task that makes the machines boot from the present ports, even if it runs after the ports have changed.
     */
    Runnable cabling() {
        int dhcp = dhcpPort();
        int tftp = tftpPort();
        return () -> rack.connect(dhcp, tftp);
    }

    public int bootPort() {
        return firstPort;
    }

    private int dhcpPort() {
        return firstPort + 2;
    }

    private int tftpPort() {
        return firstPort + 3;
    }

    public DaemonSettings.Address listen() {
        return new DaemonSettings.Address(LOOPBACK, firstPort + 4);
    }

    public DaemonSettings settings() {
        var git = new GitSettings(
                repo,
                dataDir.resolve("git"),
                null,
                path,
                statusBranch,
                null,
                "ingot",
                null,
                null,
                null,
                Duration.ofMinutes(1));
        var boot = new BootSettings(
                LOOPBACK,
                firstPort,
                dhcp,
                null,
                rack.bootFiles(),
                dhcpPort(),
                tftpPort(),
                BootSettings.TFTP_BLOCK_SIZE,
                null);
        return new DaemonSettings(
                        git,
                        dataDir,
                        key,
                        rack.secretsDir(),
                        POLL,
                        claim,
                        listen(),
                        boot,
                        null,
                        DaemonSettings.Guards.NONE,
                        null)
                .with(new DaemonSettings.Guards(allowedSigners, null, lostKeys));
    }

    List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(
                "--repo=" + repo,
                "--data-dir=" + dataDir,
                "--key=" + key,
                "--path=" + path,
                "--poll=" + POLL.toMillis() + "ms",
                "--secrets-dir=" + rack.secretsDir(),
                "--listen=" + listen(),
                "--boot-listen=" + LOOPBACK + ":" + firstPort,
                "--boot-files=" + rack.bootFiles(),
                "--dhcp=" + dhcp.name().toLowerCase(Locale.ROOT),
                "--dhcp-port=" + dhcpPort(),
                "--tftp-port=" + tftpPort()));
        if (statusBranch != null) arguments.add("--status-branch=" + statusBranch);
        allowedSigners.forEach(file -> arguments.add("--allowed-signers=" + file));
        lostKeys.forEach(id -> arguments.add("--lost-key=" + id));
        if (claim) arguments.add("--claim");
        arguments.addAll(more);
        return arguments;
    }
}
