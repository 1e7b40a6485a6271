package ingot.bench;

import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.Profile;
import ingot.simulator.Pace;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The workloads that need TLS or machines that boot, and therefore run on ingot's own simulated rack. */
final class RackWork {
    private static final int SLOW_BMCS = 3500;
    private static final int INSTALLS = 1000;
    private static final int IMAGE_HOSTS = 20;

    /** At this pace, a host's two boots and one write take a minute. The installer retries as often as the real one. */
    private static final Pace MINUTE = new Pace(Duration.ofSeconds(20), Duration.ofSeconds(20), Duration.ofSeconds(2));

    private RackWork() {}

    private static Daemon start(Path dir, Origin origin, Rack rack, int port) throws IOException {
        rack.connect(Daemon.dhcpPort(port), Daemon.tftpPort(port));
        return new Daemon(dir, origin, port, Daemon.withBootService(port, rack.secretsDir(), rack.bootFiles()));
    }

    static void slowBmcs(Path dir) throws Exception {
        try (Rack rack = Rack.start(
                dir.resolve("rack"),
                RackPlan.of(SLOW_BMCS).withProtocols(Protocol.REDFISH).withSharedSecret())) {
            List<SimulatedHost> hosts = rack.hosts();
            Map<String, String> files = rack.repository();
            var random = new Random(1);
            for (SimulatedHost host : hosts) {
                host.machine().setBmcDelay(Duration.ofMillis(1000 + random.nextInt(1001)));
                files.put(host.path(), host.yaml().replaceAll("  (profile|rootDisk): .*\n", ""));
            }
            var origin = new Origin(dir, files);
            try (Daemon daemon = start(dir, origin, rack, Daemon.freePorts())) {
                double ready = daemon.watch.until("Ready", 200, () -> origin.hasReady(SLOW_BMCS));
                System.out.printf("%d Ready: %.0f s, %s%n", SLOW_BMCS, ready, daemon.used());
                double cpu = daemon.cpu();
                var watch = new Stopwatch();
                double longest = longestSilence(hosts, watch, 2 * PowerWork.INTERVAL_SECONDS + 10);
                System.out.printf(
                        "Over %.0f s: at most %.1f s between two checks of a BMC, on %.3f of a core; %s%n",
                        watch.seconds(), longest, (daemon.cpu() - cpu) / watch.seconds(), daemon.used());
            }
        }
    }

    private static double longestSilence(List<SimulatedHost> hosts, Stopwatch watch, int seconds)
            throws InterruptedException {
        int[] requests = new int[hosts.size()];
        double[] askedAt = new double[hosts.size()];
        double longest = 0;
        for (double now = 0; now < seconds; now = watch.seconds()) {
            for (int i = 0; i < requests.length; i++) {
                longest = Math.max(longest, now - askedAt[i]);
                int count = hosts.get(i).counts().bmcRequests();
                if (count > requests[i]) askedAt[i] = now;
                requests[i] = count;
            }
            watch.runTo(now + 0.1);
        }
        return longest;
    }

    static void installs(Path dir) throws Exception {
        try (Rack rack = Rack.start(
                dir.resolve("rack"),
                RackPlan.of(INSTALLS + 1).withSharedSecret().withPace(MINUTE))) {
            Map<String, String> files = rack.repository("maxInstalling: " + INSTALLS);
            // The DHCP probe uses a spare, paused host. If it used the MAC of a host that is being installed, the
            // daemon would take the probe for that host's own request.
            SimulatedHost spare = rack.hosts().get(INSTALLS);
            files.put(spare.path(), spare.yaml("state: paused"));
            var origin = new Origin(dir, files);
            String declared = origin.tip();
            int port = Daemon.freePorts();
            try (Daemon daemon = start(dir, origin, rack, port)) {
                var probe = new DhcpProbe(Daemon.dhcpPort(port), spare.machine().bootMac());
                daemon.watch.until("DHCP", 0, () -> Double.isFinite(probe.ask(50)));
                List<Double> delays = new ArrayList<>();
                double ready = daemon.watch.until("Ready", 10, () -> {
                    delays.add(probe.ask(2000));
                    return origin.hasReady(INSTALLS);
                });
                Collections.sort(delays);
                System.out.printf(
                        "%d Ready after %.1f s, with %d writes and %d commits; %s%n",
                        INSTALLS,
                        ready,
                        rack.hosts().stream()
                                .mapToInt(host -> host.counts().writesBegun())
                                .sum(),
                        origin.commitsSince(declared),
                        daemon.used());
                System.out.printf(
                        "DHCP meanwhile, in %d probes: p99 %.1f ms, longest %.0f ms%n",
                        delays.size(), delays.get(delays.size() * 99 / 100), Collections.max(delays));
            }
        }
    }

    static void imageSizes(Path top) throws Exception {
        for (int mebibytes : new int[] {32, 512}) {
            Path dir = Files.createDirectory(top.resolve("image-" + mebibytes));
            try (Rack rack = Rack.start(dir.resolve("rack"), RackPlan.of(IMAGE_HOSTS))) {
                Map<String, String> files = rack.repository();
                files.put(Rack.PROFILE_PATH, Rack.profileYaml(image(dir.resolve("image.raw"), mebibytes)));
                var origin = new Origin(dir, files);
                try (Daemon daemon = start(dir, origin, rack, Daemon.freePorts())) {
                    daemon.watch.until("Ready", 200, () -> origin.hasReady(IMAGE_HOSTS));
                    System.out.printf("%d hosts and an image of %d MiB: %s%n", IMAGE_HOSTS, mebibytes, daemon.used());
                }
            }
        }
    }

    private static Profile.Image image(Path file, int mebibytes) throws Exception {
        var digest = MessageDigest.getInstance("SHA-256");
        byte[] block = new byte[1 << 20];
        Arrays.fill(block, (byte) 1);
        try (OutputStream out = new DigestOutputStream(Files.newOutputStream(file), digest)) {
            for (int i = 0; i < mebibytes; i++) out.write(block);
        }
        return new Profile.Image(
                file.toUri().toString(), "sha256:" + HexFormat.of().formatHex(digest.digest()));
    }
}
