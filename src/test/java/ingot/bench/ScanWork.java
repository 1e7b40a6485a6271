package ingot.bench;

import ingot.simulator.Rack;
import java.nio.file.Path;
import java.util.Map;

/** Measures the discovery of 500 BMCs in a /22. The other addresses never answer, so each costs a whole timeout. */
final class ScanWork {
    private static final int ADDRESSES = 1022;
    private static final int BMCS = 500;

    private ScanWork() {}

    static void scan(Path dir) throws Exception {
        try (var bmcs = new BmcFleet(dir, ADDRESSES, ADDRESSES - BMCS, "--first-address=127.77.0.1")) {
            String discovery =
                    "discovery: {bmcs: [{range: 127.77.0.0/22, scheme: redfish+http, port: %d, credentials: bmc}]}"
                            .formatted(BmcFleet.FIRST_PORT);
            var origin = new Origin(dir, Map.of(Rack.FLEET_PATH, Rack.fleetYaml(discovery)));
            String first = origin.tip();
            try (var daemon = new Daemon(dir, origin, Daemon.freePorts(), "--secrets-dir=" + bmcs.secrets)) {
                double seconds =
                        daemon.watch.until("the scan", 1000, () -> origin.filesWith("login: accepted") == BMCS);
                System.out.printf(
                        "%d BMCs among %d addresses are read and pushed: %.1f s, %s, %d commits, %d changes at a BMC%n",
                        BMCS, ADDRESSES, seconds, daemon.used(), origin.commitsSince(first), bmcs.changes());
            }
        }
    }
}
