package ingot.bench;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.simulator.Rack;
import ingot.status.file.StatusYaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A fleet of simulated BMCs that answer in 50 ms, and a Host document for each. The simulator is {@code
 * deploy/bench/redfish-fleet}, which Ironic is measured against too.
 */
final class BmcFleet implements AutoCloseable {
    private static final Path TOOL = Path.of("deploy/bench/redfish-fleet").toAbsolutePath();

    /** The BMCs' ports lie below the daemon's ports, and below those that the kernel gives to clients. */
    static final int FIRST_PORT = 9000;

    /** The most BMCs that one simulator process serves. Each BMC takes two of the process's file descriptors. */
    private static final int PER_PROCESS = 5000;

    private static final int PER_RACK = 40;

    final int count;
    final Path secrets;

    private final List<Process> processes = new ArrayList<>();

    /** Starts {@code count} BMCs, of which the first {@code dead} accept a connection and never answer. */
    BmcFleet(Path dir, int count, int dead, String... flags) throws IOException {
        this.count = count;
        secrets = dir.resolve("secrets");
        Files.writeString(Files.createDirectories(secrets.resolve("bmc")).resolve("username"), "admin");
        Files.writeString(secrets.resolve("bmc/password"), "password");
        for (int first = 0; first < count; first += PER_PROCESS) {
            List<String> command = new ArrayList<>(List.of(
                    TOOL.toString(),
                    "--count=" + Math.min(PER_PROCESS, count - first),
                    "--base-port=" + (FIRST_PORT + first),
                    "--control-port=" + controlPort(first),
                    "--blackhole=" + (first == 0 ? dead : 0),
                    "--latency-ms=50",
                    "--seconds=1800"));
            command.addAll(List.of(flags));
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            processes.add(process);
            if (process.inputReader().readLine() == null) throw new IOException(TOOL + " did not start.");
        }
    }

    private static int controlPort(int index) {
        return FIRST_PORT - 1 - index / PER_PROCESS;
    }

    static String mac(int index) {
        return "02:00:00:00:%02x:%02x".formatted(index >> 8, index & 0xff);
    }

    static String path(int index) {
        return "hosts/r%d/node-%05d.yaml".formatted(index / PER_RACK, index);
    }

    static String host(int index, String power) {
        return """
                apiVersion: ingot/v1
                kind: Host
                metadata:
                  name: node-%05d
                spec:
                  rack: r%d
                  bmc:
                    address: redfish+http://127.0.0.1:%d/redfish/v1/Systems/1
                    credentials: bmc
                  bootMac: "%s"
                  address: 198.18.%d.%d
                  power: %s
                """.formatted(
                index, index / PER_RACK, FIRST_PORT + index, mac(index), index / 250 + 1, index % 250 + 1, power);
    }

    Map<String, String> repository() {
        Map<String, String> files = new TreeMap<>(Map.of(Rack.FLEET_PATH, Rack.fleetYaml()));
        for (int index = 0; index < count; index++) files.put(path(index), host(index, "on"));
        return files;
    }

    /** Returns the counters of the simulator process that serves the BMC with this index. */
    private JsonNode stats(int index) throws IOException {
        return StatusYaml.JSON.readTree(Programs.http("GET", controlPort(index), "/stats", Map.of()));
    }

    long requestsTo(int index) throws IOException {
        return stats(index).at("/requests_per_bmc/" + index % PER_PROCESS).asLong();
    }

    /** Returns the sum, over all simulator processes, of the counter at this JSON pointer. */
    long total(String pointer) throws IOException {
        long sum = 0;
        for (int first = 0; first < count; first += PER_PROCESS)
            sum += stats(first).at(pointer).asLong();
        return sum;
    }

    /** Returns how many power commands and other changes the BMCs have received. Logins and logouts do not count. */
    long changes() throws IOException {
        long sum = total("/by_method/PATCH");
        for (int first = 0; first < count; first += PER_PROCESS)
            for (JsonNode resets : stats(first).get("resets_per_bmc")) sum += resets.asLong();
        return sum;
    }

    void pressPowerButton(int index) throws IOException {
        Programs.http("POST", controlPort(index), "/flip/" + index % PER_PROCESS, Map.of());
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
