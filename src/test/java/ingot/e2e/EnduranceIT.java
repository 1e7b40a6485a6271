package ingot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Packaged;
import ingot.e2e.harness.Site;
import ingot.e2e.harness.SmallDisk;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.host.Install;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Checks that the packaged daemon survives kills and a full disk. {@code -Dingot.seed} repeats an earlier run's choice
 * of moments for the kills.
 */
@Tag("outside")
class EnduranceIT extends Site {
    private static final int KILLS = 50;
    private static final int MOST_STEPS = 20;
    private static final int WINDOW_MILLIS = 2500;

    /**
     * Simulated firmware gives up after half a minute without a daemon. The short {@code networkBoot} timeout then ends
     * the attempt.
     */
    private static final String TIMEOUTS = "timeouts: {bmc: 2m, networkBoot: 1m}";

    private static final String RARE_POWER_CHECKS = "powerCheckEvery: 60s";

    @Test
    @Tag("endurance")
    void fiftyKillsDuringABringUpOf200HostsLoseNoRecordAndRepeatNoWrite() throws IOException {
        long seed = Long.getLong("ingot.seed", new Random().nextLong());
        System.out.println("The kills' seed: -Dingot.seed=" + seed);
        var random = new Random(seed);
        build(200);
        pushRack(TIMEOUTS, RARE_POWER_CHECKS, "maxInstalling: 5");

        for (int kill = 1; kill <= KILLS; kill++) {
            int polls = forge.polls();
            int steps = steps() + 1 + random.nextInt(MOST_STEPS);
            Packaged daemon = launch();
            // Most kills wait for the daemon to make progress. If they went by the clock alone, a slow computer would
            // kill the daemon only while it starts.
            int kind = random.nextInt(10);
            if (kind >= 5) await("the bring-up to go on", () -> forge.polls() > polls && steps() >= steps);
            else if (kind >= 1) await("the first fetch", () -> forge.polls() > polls);
            int delay = random.nextInt(kind >= 5 ? WINDOW_MILLIS / 10 : WINDOW_MILLIS);
            long moment = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delay);
            await("the moment", () -> System.nanoTime() - moment >= 0);
            daemon.kill();
            System.out.println("Kill " + kill + ": " + written() + " disks written");
            assertTrue(written() < 200, "The bring-up was over before kill " + kill);
        }
        assertTrue(written() >= 10, () -> "The kills met no bring-up.\n" + evidence());

        pushFleet(TIMEOUTS, RARE_POWER_CHECKS);
        launch().awaitListening();
        awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        assertNoRecordLost();
    }

    @Test
    void aFullDiskStopsTheWorkAndLosesNothing() throws IOException {
        build(30);
        pushRack(TIMEOUTS, RARE_POWER_CHECKS, "maxInstalling: 10");
        hosts().forEach(host -> host.set(Fault.WRITE_STALLS));
        try (var disk = new SmallDisk(dir.resolve("small"))) {
            flags.dataDir = disk.mountPoint.resolve("data");
            Packaged first = launch(disk.enter()).awaitListening();
            await("ten writes", () -> begun() == 10);

            disk.fill();
            hosts().forEach(SimulatedHost::clearFaults);
            await("the complaint", () -> first.said("No space left on device"));
            letPass();
            assertEquals(10, begun());
            assertContains(first.get("/metrics").body(), "\ningot_git_up 0.0\n");

            disk.free();
            await("it to go on by itself", () -> begun() > 10);

            // The second time that the disk is full, the daemon is also killed, and then started on the full disk.
            disk.fill();
            letPass();
            first.kill();
            Packaged second = launch(disk.enter());
            await("the complaint", () -> second.said("No space left on device"));
            second.close();
            disk.free();
            Packaged third = launch(disk.enter()).awaitListening();
            awaitPhase(Phase.READY, hosts());
            assertEquals(0, third.terminate());
        }

        assertInstalled(1, hosts());
        assertNoRecordLost();
    }

    /** Returns how many BMC changes, boots, and begun and finished writes the machines have seen: six for each host. */
    private int steps() {
        return hosts().stream()
                .map(SimulatedHost::counts)
                .mapToInt(seen -> seen.bmcChanges() + seen.boots() + seen.writesBegun() + seen.writesFinished())
                .sum();
    }

    private int begun() {
        return hosts().stream().mapToInt(host -> host.counts().writesBegun()).sum();
    }

    private int written() {
        return hosts().stream().mapToInt(host -> host.counts().writesFinished()).sum();
    }

    /**
     * Asserts that no commit drops a host's record or its install, and that each recorded install is the one on the
     * disk. The daemon must have remembered the install, and not have rediscovered it on the disk.
     */
    private void assertNoRecordLost() {
        Set<String> known = new TreeSet<>();
        Map<String, String> installs = new HashMap<>();
        history().forEach(status -> {
            assertTrue(status.names().containsAll(known), status::toString);
            assertEquals(List.of(), status.exclusions());
            known.addAll(status.names());
            for (String name : known) {
                Install install = status.of(name).install();
                if (install != null) installs.putIfAbsent(name, install.id());
                assertEquals(installs.get(name), install == null ? null : install.id(), name);
            }
        });
        for (SimulatedHost host : hosts()) {
            assertContains(new String(host.rootDisk().stamp(), UTF_8), installs.get(host.name()));
            assertEquals(
                    "The host was installed, and has booted.", pull().of(host).message());
        }
    }
}
