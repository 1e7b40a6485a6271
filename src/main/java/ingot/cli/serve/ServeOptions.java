package ingot.cli.serve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.cli.CommandError;
import ingot.daemon.DaemonSettings;
import ingot.daemon.Telemetry;
import ingot.git.GitSettings;
import ingot.metrics.HostSeries;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code serve}. {@code doctor} takes the same, so that it checks what the daemon would use. */
final class ServeOptions {
    @Option(
            names = "--repo",
            required = true,
            paramLabel = "URL",
            description = "The fleet repository: a path, or an HTTPS or SSH URL. Required.")
    private @Nullable String repo;

    @Option(
            names = "--data-dir",
            required = true,
            paramLabel = "DIR",
            description = "Where the daemon keeps its clone, journal, images and logs. Required.")
    private @Nullable Path dataDir;

    @Option(names = "--branch", paramLabel = "NAME", description = "The branch to watch (default: the remote's).")
    private @Nullable String branch;

    @Option(
            names = "--path",
            paramLabel = "DIR",
            description = "The fleet's folder in the repository (default: its root).")
    private String path = ".";

    @Option(
            names = "--status-branch",
            paramLabel = "NAME",
            description = "Commit status and exclusions to this branch, instead of the watched one.")
    private @Nullable String statusBranch;

    @Option(
            names = "--poll",
            paramLabel = "TIME",
            description = "How often to fetch, and to read the secrets (default: 10s).")
    private Duration poll = Duration.ofSeconds(10);

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "The daemon's age key (default: key in the data directory)."
                    + " It is created for a new fleet. Back it up.")
    private @Nullable Path key;

    @Option(
            names = "--lost-key",
            split = ",",
            paramLabel = "ID",
            description =
                    "Take over a status that a lost key signed. The daemon gives the ID when it refuses to start.")
    private List<String> lostKeys = new ArrayList<>();

    @Option(
            names = "--secrets-dir",
            paramLabel = "DIR",
            description = "The directory with NAME/username and NAME/password for each secret.")
    private @Nullable Path secretsDir;

    @Option(
            names = "--allowed-signers",
            split = "(?<=.):(?=.)",
            splitSynopsisLabel = ":",
            paramLabel = "FILE",
            description = "Accept only commits signed by the SSH or OpenPGP keys in this file,"
                    + " and no rewind of a branch. May be repeated.")
    private List<Path> allowedSigners = new ArrayList<>();

    @Option(
            names = "--webhook-secret-file",
            paramLabel = "FILE",
            description = "Let a forge that knows the secret in this file trigger a fetch at /webhook.")
    private @Nullable Path webhookSecret;

    @Option(names = "--claim", description = "Take the fleet back from a daemon that has replaced this one.")
    private boolean claim;

    @Mixin
    private final LeaseOptions lease = new LeaseOptions();

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS:PORT",
            description = "Where to serve metrics, health checks and the API (default: 127.0.0.1:8080).")
    private DaemonSettings.Address listen = new DaemonSettings.Address("127.0.0.1", 8080);

    @Option(
            names = "--host-metrics",
            paramLabel = "all|problems|none",
            description = "Which hosts have series of their own in /metrics (default: all).")
    private HostSeries hostSeries = Telemetry.DEFAULT.hostSeries();

    @Option(
            names = "--log-format",
            paramLabel = "text|json",
            description = "The format of the log on standard error (default: text).")
    private Telemetry.LogFormat logFormat = Telemetry.DEFAULT.logFormat();

    @Option(
            names = "--boot-listen",
            paramLabel = "ADDRESS:PORT",
            description =
                    "Where hosts reach the boot service; TLS takes the next port. Without it nothing is installed.")
    private DaemonSettings.@Nullable Address bootListen;

    @Option(
            names = "--boot-advertise",
            paramLabel = "ADDRESS:PORT",
            description =
                    "The address that hosts are given in place of --boot-listen, such as a Service in front of the leader.")
    private DaemonSettings.@Nullable Address bootAdvertise;

    @Option(
            names = "--boot-files",
            paramLabel = "DIR",
            description = "The directory with the installer and the loaders (default: boot in the data directory).")
    private @Nullable Path bootFiles;

    @Option(
            names = "--dhcp",
            paramLabel = "off|proxy|server",
            description =
                    "As a server, lease declared hosts their addresses; as a proxy, only tell them what to boot (default: off).")
    private DhcpMode dhcp = DhcpMode.OFF;

    @Option(
            names = "--interface",
            paramLabel = "NAME",
            description = "The network interface on which to answer DHCP (default: the one with the boot address).")
    private @Nullable String networkInterface;

    @Option(
            names = "--dhcp-port",
            paramLabel = "PORT",
            description = "The DHCP port; only simulated hosts need another (default: 67).")
    private int dhcpPort = 67;

    @Option(
            names = "--tftp-port",
            paramLabel = "PORT",
            description = "The TFTP port, or -1 if another server provides the loaders (default: 69).")
    private int tftpPort = 69;

    @Option(
            names = "--tftp-block-size",
            paramLabel = "BYTES",
            description = "The largest TFTP block that firmware is granted (default: 1024).")
    private int tftpBlockSize = BootSettings.TFTP_BLOCK_SIZE;

    @Option(
            names = "--git-token-file",
            paramLabel = "FILE",
            description = "The file with the token for a repository on HTTPS.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--git-user",
            paramLabel = "NAME",
            description = "The user name that goes with the token (default: ingot).")
    private String tokenUser = "ingot";

    @Option(
            names = "--git-ca-file",
            paramLabel = "FILE",
            description = "Certificates to trust for HTTPS, in place of the system's.")
    private @Nullable Path caFile;

    @Option(names = "--git-ssh-key", paramLabel = "FILE", description = "The private key for a repository on SSH.")
    private @Nullable Path sshKey;

    @Option(
            names = "--git-known-hosts",
            paramLabel = "FILE",
            description = "The host keys of the repository's SSH server.")
    private @Nullable Path knownHosts;

    @Option(
            names = "--git-timeout",
            paramLabel = "TIME",
            description = "The time limit for one fetch or push (default: 1m).")
    private Duration gitTimeout = Duration.ofMinutes(1);

    Telemetry telemetry() {
        return new Telemetry(logFormat, hostSeries);
    }

    DaemonSettings settings() {
        if (bootListen == null && dhcp != DhcpMode.OFF)
            throw CommandError.usage("--dhcp " + dhcp.name().toLowerCase(Locale.ROOT) + " needs --boot-listen.");
        if (bootListen == null && bootAdvertise != null)
            throw CommandError.usage("--boot-advertise needs --boot-listen.");
        if (tftpBlockSize < 512 || tftpBlockSize > 65464)
            throw CommandError.usage("--tftp-block-size is a number from 512 to 65464.");
        if (dhcpPort < 0 || Math.max(dhcpPort, tftpPort) > 65535)
            throw CommandError.usage("A port is a number from 0 to 65535.");
        // An unset shell variable gives an empty argument, which must not switch the signature check off.
        if (allowedSigners.contains(Path.of(""))) throw CommandError.usage("--allowed-signers needs a file.");
        if (!lostKeys.stream().allMatch(id -> id.matches("[0-9a-f]{12}")))
            throw CommandError.usage("--lost-key takes the ID that the daemon gave when it refused to start.");
        Path data = requireNonNull(dataDir);
        BootSettings boot = bootListen == null
                ? null
                : new BootSettings(
                        bootListen.host(),
                        bootListen.port(),
                        dhcp,
                        networkInterface,
                        requireNonNullElse(bootFiles, data.resolve("boot")),
                        dhcpPort,
                        tftpPort,
                        tftpBlockSize,
                        bootAdvertise == null
                                ? null
                                : new BootSettings.Advertised(bootAdvertise.host(), bootAdvertise.port()));
        try {
            var git = new GitSettings(
                    requireNonNull(repo),
                    data.resolve("git"),
                    branch,
                    path,
                    statusBranch,
                    tokenFile,
                    tokenUser,
                    sshKey,
                    knownHosts,
                    caFile,
                    gitTimeout);
            return new DaemonSettings(
                    git,
                    data,
                    requireNonNullElse(key, data.resolve("key")),
                    secretsDir,
                    poll,
                    claim,
                    listen,
                    boot,
                    null,
                    new DaemonSettings.Guards(List.copyOf(allowedSigners), webhookSecret, List.copyOf(lostKeys)),
                    lease.settings());
        } catch (IllegalArgumentException e) {
            throw CommandError.usage(String.valueOf(e.getMessage()));
        }
    }
}
