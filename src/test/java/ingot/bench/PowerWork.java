package ingot.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Measures the power management of a thousand hosts, which is the workload that Ironic is measured on too. */
final class PowerWork {
    static final int INTERVAL_SECONDS = 60;

    private static final int HOSTS = 1000;
    private static final int DEAD = HOSTS / 20;
    private static final int RUNS = Integer.getInteger("ingot.runs", 5);
    private static final int SWEEPS = 3;

    private PowerWork() {}

    /**
     * Returns the seconds from the daemon's launch until {@code healthy} hosts are on and the status calls them Ready.
     */
    static double awaitReady(Daemon daemon, Origin origin, BmcFleet bmcs, int healthy) throws Exception {
        double seconds = daemon.watch.until("Ready", 20, () -> origin.hasReady(healthy));
        String used = daemon.used();
        if (bmcs.total("/on") != healthy) throw new IllegalStateException("A host is Ready, and not on.");
        System.out.printf(
                "%d of %d on and Ready: %.1f s, %s, %.1f requests a host%n",
                healthy, bmcs.count, seconds, used, (double) bmcs.total("/requests") / healthy);
        return seconds;
    }

    private static Daemon start(Path dir, Origin origin, BmcFleet bmcs) throws Exception {
        return new Daemon(dir, origin, Daemon.freePorts(), "--secrets-dir=" + bmcs.secrets);
    }

    /**
     * Measures the time from launch until all healthy hosts are Ready. Runs with and without dead BMCs alternate, so
     * that a change in the computer's speed affects both alike.
     */
    static void enrol(Path top) throws Exception {
        List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>());
        for (int run = 0; run < 2 * RUNS; run++) {
            Path dir = Files.createDirectory(top.resolve("run-" + run));
            int dead = run % 2 * DEAD;
            try (var bmcs = new BmcFleet(dir, HOSTS, dead)) {
                var origin = new Origin(dir, bmcs.repository());
                try (Daemon daemon = start(dir, origin, bmcs)) {
                    times.get(run % 2).add(awaitReady(daemon, origin, bmcs, HOSTS - dead));
                }
            }
        }
        System.out.printf("Medians: %.1f s, and %.1f s beside dead BMCs%n", median(times.get(0)), median(times.get(1)));
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    static void sweep(Path dir) throws Exception {
        try (var bmcs = new BmcFleet(dir, HOSTS, 0)) {
            var origin = new Origin(dir, bmcs.repository());
            try (Daemon daemon = start(dir, origin, bmcs)) {
                awaitReady(daemon, origin, bmcs, HOSTS);
                intervals(SWEEPS, daemon, origin, bmcs);
            }
        }
    }

    /** Prints what the daemon uses in each of {@code count} whole check intervals, including its polls of Git. */
    static void intervals(int count, Daemon daemon, Origin origin, BmcFleet bmcs) throws Exception {
        new Stopwatch().runTo(5);
        for (int interval = 0; interval < count; interval++) {
            String tip = origin.tip();
            long requests = bmcs.total("/requests");
            double cpu = daemon.cpu();
            new Stopwatch().runTo(INTERVAL_SECONDS);
            System.out.printf(
                    "An interval: %.2f CPU s, %.2f requests a host, %d commits%n",
                    daemon.cpu() - cpu,
                    (double) (bmcs.total("/requests") - requests) / bmcs.count,
                    origin.commitsSince(tip));
        }
    }

    /**
     * Measures how soon a host is switched on again while other BMCs are dead. The host is switched off just after the
     * daemon has checked it, which is the worst moment.
     */
    static void dead(Path dir) throws Exception {
        try (var bmcs = new BmcFleet(dir, HOSTS, DEAD)) {
            var origin = new Origin(dir, bmcs.repository());
            try (Daemon daemon = start(dir, origin, bmcs)) {
                awaitReady(daemon, origin, bmcs, HOSTS - DEAD);
                long before = bmcs.requestsTo(HOSTS - 1);
                new Stopwatch().until("a check", 100, () -> bmcs.requestsTo(HOSTS - 1) > before);
                new Stopwatch().runTo(0.2);
                bmcs.pressPowerButton(HOSTS - 1);
                System.out.printf(
                        "Switched off just after a check, and on again after %.1f s%n",
                        new Stopwatch().until("power", 50, () -> bmcs.total("/on") == HOSTS - DEAD));
            }
        }
    }
}
