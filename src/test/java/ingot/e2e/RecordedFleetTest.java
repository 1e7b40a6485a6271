package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.redfish.Recordings;
import ingot.bmc.redfish.Recordings.Row;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.simulator.Rack;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** Runs the whole daemon against recordings of vendors' BMCs, with one host for each recorded system. */
@Tag("outside")
class RecordedFleetTest extends Site {
    private static final Credentials ACCOUNT = new Credentials("admin", "recorded");

    private final Vertx vertx = Vertx.vertx();
    private final Map<String, Row> rows = new TreeMap<>();
    private final Map<String, BmcAddress> bmcs = new HashMap<>();

    @AfterEach
    void stopBmcs() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    @Scenario
    void theStatusShowsWhatIsExpectedOfEachSystemAndNamesAMissingCapability() throws IOException {
        List<Row> systems = Recordings.systems();
        build(1);
        Path secret = Files.createDirectory(rack.secretsDir().resolve("recorded"));
        Files.writeString(secret.resolve("username"), ACCOUNT.username());
        Files.writeString(secret.resolve("password"), ACCOUNT.password());
        for (Row row : systems) {
            rows.put("system-" + rows.size(), row);
            String file = row.get("file");
            if (!bmcs.containsKey(file)) bmcs.put(file, Recordings.replay(vertx, file, ACCOUNT));
        }
        declare("on");
        start();

        Checkout status = awaitStatus(
                "every system to be Ready",
                now -> rows.keySet().stream().allMatch(name -> now.of(name).phase() == Phase.READY));
        rows.forEach((name, row) -> {
            Hardware shown = status.of(name).hardware();
            assertEquals(
                    Arrays.asList(
                            row.get("manufacturer"),
                            row.get("model"),
                            row.get("serial"),
                            Integer.valueOf(row.get("cpu_count")),
                            Integer.valueOf(row.get("memory_gib")),
                            row.list("nic_macs"),
                            row.get("power_state").equals("On") ? Power.ON : Power.OFF),
                    Arrays.asList(
                            shown.manufacturer(),
                            shown.model(),
                            shown.serial(),
                            shown.cpus(),
                            shown.memoryGiB(),
                            shown.macs(),
                            status.of(name).power()),
                    row.toString());
        });

        declare("off");
        List<String> stuck = rows.keySet().stream()
                .filter(name -> rows.get(name).get("system_path").endsWith("HGX_Baseboard_0"))
                .toList();
        awaitStatus(
                "the others to be off",
                now -> rows.keySet().stream()
                        .allMatch(name -> stuck.contains(name) || now.of(name).power() == Power.OFF));
        push(Map.of(Rack.FLEET_PATH, Rack.fleetYaml("confirmAbove: 100", "timeouts: {bmc: 2s, shutdown: 2s}")));
        HostRecord board = awaitStatus(
                        "the GPU board to fail", now -> now.of(stuck.get(0)).reason() == Reason.POWER_NEVER_WENT_OFF)
                .of(stuck.get(0));
        assertContains(board.message(), "The system offers no action to set its power.");
    }

    private void declare(String power) {
        Map<String, String> files = rows.entrySet().stream()
                .collect(Collectors.toMap(host -> host.getKey() + ".yaml", host -> """
                        apiVersion: ingot/v1
                        kind: Host
                        metadata: {name: %s}
                        spec:
                          bmc: {address: "%s%s", credentials: recorded}
                          power: %s
                        """.formatted(
                                host.getKey(),
                                bmcs.get(host.getValue().get("file")),
                                host.getValue().get("system_path"),
                                power)));
        files.put(Rack.FLEET_PATH, Rack.fleetYaml("confirmAbove: 100"));
        push(files);
    }
}
