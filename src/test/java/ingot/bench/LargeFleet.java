package ingot.bench;

import ingot.fleet.Mac;
import ingot.simulator.Placeholders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Measures a fleet of ten thousand hosts: the first start, a change to one host, a restart, and the commands that run
 * on a clone of its repository.
 */
final class LargeFleet {
    private static final int HOSTS = 10_000;
    private static final int CHANGES = 5;
    private static final int RUNS = 5;

    private LargeFleet() {}

    static void run(Path dir) throws Exception {
        try (var bmcs = new BmcFleet(dir, HOSTS, 0)) {
            var origin = new Origin(dir, bmcs.repository());
            int port = Daemon.freePorts();
            Placeholders.writeBootFiles(dir.resolve("boot"));
            String[] flags = Daemon.withBootService(port, bmcs.secrets, dir.resolve("boot"));
            try (var daemon = new Daemon(dir, origin, port, flags)) {
                PowerWork.awaitReady(daemon, origin, bmcs, HOSTS);
                PowerWork.intervals(1, daemon, origin, bmcs);
                for (int index = HOSTS - 1; index >= HOSTS - CHANGES; index--) switchOff(index, daemon, origin, bmcs);
                System.out.println("In all: " + daemon.used());
            }
            String tip = origin.tip();
            long changes = bmcs.changes();
            try (var daemon = new Daemon(dir, origin, port, flags)) {
                var probe = new DhcpProbe(Daemon.dhcpPort(port), new Mac(BmcFleet.mac(HOSTS - 1)));
                double answering = daemon.watch.until("DHCP", 0, () -> Double.isFinite(probe.ask(50)));
                daemon.watch.until("logins", 1000, () -> bmcs.total("/open_sessions") >= HOSTS);
                new Stopwatch().runTo(PowerWork.INTERVAL_SECONDS);
                System.out.printf(
                        "Restart: DHCP answers after %.1f s; in %.0f s, %d changes at BMCs and %d commits; %s%n",
                        answering,
                        daemon.watch.seconds(),
                        bmcs.changes() - changes,
                        origin.commitsSince(tip),
                        daemon.used());
            }
            origin.pull();
            for (String command : List.of("validate", "plan", "status", "--help")) time(origin.clone, command);
        }
    }

    private static void switchOff(int index, Daemon daemon, Origin origin, BmcFleet bmcs) throws Exception {
        origin.pull();
        // The daemon waits 1.5 s between a push of its own and its next fetch. If we pushed during that pause, the next
        // poll could find our commit before the webhook does.
        new Stopwatch().runTo(2);
        origin.push(Map.of(BmcFleet.path(index), BmcFleet.host(index, "off")));
        String pushed = origin.tip();
        long before = bmcs.requestsTo(index);
        var watch = new Stopwatch();
        daemon.webhook();
        double called = watch.until("a call", 25, () -> bmcs.requestsTo(index) > before);
        double done = watch.until(
                "its status",
                50,
                () -> origin.fleetStatus().contains(pushed) && origin.hasReady(HOSTS) && bmcs.total("/on") == index);
        System.out.printf(
                "One host changed: its BMC is called after %.2f s, and its status pushed after %.1f s, in %s%n",
                called, done, origin.touchedSince(pushed));
    }

    private static void time(Path clone, String command) throws Exception {
        List<Double> times = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            var watch = new Stopwatch();
            Programs.run(clone, Programs.INGOT, command);
            times.add(watch.seconds());
        }
        System.out.printf("ingot %s: %.2f s, the median of %d%n", command, PowerWork.median(times), RUNS);
    }
}
