package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.fail;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootMode;
import ingot.secrets.Credentials;
import ingot.status.Power;
import ingot.status.host.Hardware;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the Redfish driver against redfish-fleet, a simulator that shares no code with the driver. */
@Tag("outside")
class RedfishFleetTest extends OnVertx {
    private static final Path TOOL = Path.of("deploy", "bench", "redfish-fleet");
    private static final Credentials LOGIN = new Credentials("admin", "password");
    private static final int COUNT = 20;

    private final Redfish redfish = redfish(vertx, PATIENT);
    private Process fleet;
    private int basePort;

    /** Tries several base ports, because redfish-fleet needs consecutive free ports and exits if one is taken. */
    @BeforeEach
    void start() throws IOException {
        for (int tries = 0; tries < 10; tries++) {
            basePort = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            fleet = new ProcessBuilder(TOOL.toString(), "--count", "" + COUNT, "--base-port", "" + basePort)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            if (fleet.inputReader().readLine() != null) return;
        }
        fail("redfish-fleet did not start");
    }

    @AfterEach
    void stop() {
        if (fleet != null) await(fleet.destroyForcibly().onExit());
    }

    private BmcAddress address(int index) {
        return new BmcAddress(Protocol.REDFISH_HTTP, "127.0.0.1", basePort + index, "");
    }

    private Bmc open(int index, Credentials credentials) {
        return redfish.open(
                new BmcSpec(address(index), "bmc", new Trust.SystemStore(), null, BmcTuning.NONE), credentials);
    }

    private JsonObject control(String method, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (basePort - 1) + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return new JsonObject(HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body());
    }

    @Test
    void bringsUpEveryHostWithOneLoginAndOneReset() throws Exception {
        List<Bmc> all =
                IntStream.range(0, COUNT).mapToObj(index -> open(index, LOGIN)).toList();
        all.stream()
                .map(bmc -> bmc.bootOnce(BootDevice.NETWORK, BootMode.BIOS))
                .toList()
                .forEach(OnVertx::await);
        for (Bmc bmc : all)
            assertEquals("Pxe, once, Legacy", await(bmc.diagnose()).bootOverride());
        for (int round = 0; round < 2; round++) {
            all.stream().map(bmc -> bmc.setPower(PowerCommand.ON)).toList().forEach(OnVertx::await);
        }
        JsonObject stats = control("GET", "/stats");
        assertEquals(COUNT, stats.getInteger("on"));
        assertEquals(COUNT, stats.getInteger("open_sessions"));
        assertEquals(
                List.of(1),
                stats.getJsonArray("resets_per_bmc").stream().distinct().toList());
        all.stream().map(Bmc::close).toList().forEach(OnVertx::await);
        assertEquals(0, control("GET", "/stats").getInteger("open_sessions"));
    }

    @Test
    void readsInventoryAndSeesThePowerButton() throws Exception {
        Bmc bmc = open(3, LOGIN);
        String uuid = "00000000-0000-4000-8000-000000000003";
        assertEquals(
                new Hardware(
                        "Simulated", "Fleet", "SIM000003", uuid, null, null, List.of("02:00:00:00:00:03"), List.of()),
                await(bmc.inventory()).hardware());
        assertEquals(Power.OFF, await(bmc.power()));
        control("POST", "/flip/3");
        assertEquals(Power.ON, await(bmc.power()));
    }

    @Test
    void aWrongPasswordIsOfferedOnce() throws Exception {
        assertEquals(Kind.LOGIN_REFUSED, fault(open(0, ADMIN).inventory()).kind());
        assertEquals(1, control("GET", "/stats").getInteger("failed_logins"));
    }

    @Test
    void aBmcThatNeverAnswersIsSilentAndHoldsUpNoOther() throws Exception {
        control("POST", "/blackhole/1");
        CompletableFuture<Power> stuck = open(0, LOGIN).power().toCompletableFuture();
        assertEquals(Power.OFF, await(open(1, LOGIN).power()));
        assertFalse(stuck.isDone());
        Bmc hasty = open(address(0), new Trust.SystemStore(), LOGIN, Duration.ofMillis(100));
        assertEquals(Kind.SILENT, fault(hasty.power()).kind());
    }
}
