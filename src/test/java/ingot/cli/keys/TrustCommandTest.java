package ingot.cli.keys;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.boot.harness.Waits;
import ingot.cli.harness.LiveFleet;
import ingot.cli.harness.Run;
import ingot.fleet.BmcAddress.Protocol;
import ingot.secrets.Credentials;
import ingot.secrets.Key;
import ingot.simulator.Fault;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.SimulatedHost;
import ingot.simulator.TestChassis;
import ingot.simulator.redfish.RedfishBmc;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustCommandTest {
    private static final String HEAD = "apiVersion: ingot/v1\nkind: Host\nmetadata: {name: n1} # 🙂\nspec:\n";
    private static final String BLOCK = HEAD + "  bmc:\n    address: URL\n    credentials: bmc # Shared.\n";
    private static final String FLOW = HEAD + "  bmc: {address: \"URL\", credentials: bmc";
    private static final String OTHER = "sha256:" + "0".repeat(64);
    private static final String FLEET = """
            apiVersion: ingot/v1
            kind: Fleet
            metadata: {name: fleet}
            spec:
              hostDefaults: {bmc: {tls: {%s}}}
            ---
            """;

    private static Vertx vertx;
    private static SimulatedBmc bmc;

    @TempDir
    Path dir;

    @BeforeAll
    static void startBmc() {
        vertx = Vertx.vertx();
        bmc = Waits.result(RedfishBmc.start(vertx, new TestChassis(), new Credentials("a", "b"), true, 0));
    }

    @AfterAll
    static void itWasSentNoRequest() {
        int requests = bmc.counts().requests();
        Waits.result(vertx.close().toCompletionStage());
        assertEquals(0, requests);
    }

    private static String filled(String text) {
        return text.replace("URL", "redfish://127.0.0.1:" + bmc.address().port() + "/redfish/v1/Systems/1")
                .replace("PIN", "fingerprint: \"" + RedfishBmc.fingerprint() + "\"");
    }

    private Run trust(String before, String after, Object... arguments) throws IOException {
        Path file = Files.writeString(dir.resolve("hosts.yaml"), filled(before));
        Run run = ingot(Stream.concat(Stream.of("trust", "-C", dir, "n1"), Stream.of(arguments))
                .toArray());
        assertEquals(filled(after), Files.readString(file), run::toString);
        return run;
    }

    static Stream<Arguments> layouts() {
        String added = BLOCK + "    tls:\n      PIN\n";
        String insecure = FLEET.formatted("insecure: true");
        String json = "{\"apiVersion\": \"ingot/v1\", \"kind\": \"Host\", \"metadata\": {\"name\": \"n1\"},\n"
                + " \"spec\": {\"bmc\": {\"address\": \"URL\", \"credentials\": \"bmc\"%s}}}";
        return Stream.of(
                arguments(BLOCK + "  # Last.\n  rack: r1\n", added + "  # Last.\n  rack: r1\n"),
                arguments(BLOCK.strip(), added.strip()),
                arguments("\uFEFF" + BLOCK.replace("\n", "\r\n"), "\uFEFF" + added.replace("\n", "\r\n")),
                arguments(BLOCK.replace("  ", "    "), added.replace("  ", "    ")),
                arguments(
                        BLOCK + "    tls:\n      # Why.\n      insecure: true # For now.\n",
                        BLOCK + "    tls:\n      # Why.\n      PIN # For now.\n"),
                arguments(BLOCK + "    tls: { 'insecure': true }\n", BLOCK + "    tls: { PIN }\n"),
                arguments(BLOCK + "    tls: {}\n", BLOCK + "    tls: {PIN}\n"),
                arguments(FLOW + "}\n", FLOW + ", tls: {PIN}}\n"),
                arguments(FLOW + ", tls: {insecure: true}}\n", FLOW + ", tls: {PIN}}\n"),
                arguments("--- " + json.formatted(""), "--- " + json.formatted(", tls: {PIN}")),
                arguments(insecure + BLOCK + "---\nfor: [others\n", insecure + added + "---\nfor: [others\n"),
                arguments(BLOCK + "    <<: {tls: {insecure: true}}\n", added + "    <<: {tls: {insecure: true}}\n"));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void changesNothingButTheTrustAndOnlyOnce(String before, String after) throws IOException {
        trust(before, after).expect(0, "n1: " + RedfishBmc.fingerprint(), "Pinned 1 in hosts.yaml");
        trust(after, after).expect(0, "pinned already");
    }

    @Test
    void severalHostsShareAFileAndOneThatFailsHoldsUpNoOther() throws IOException {
        String second = "---\n" + BLOCK.replace("n1", "n2").replace("URL", "URL2");
        String rest = "---\n" + BLOCK.replace("n1", "n3").replace("URL", "ipmi://127.0.0.1") + "---\n"
                + BLOCK.replace("n1", "n4").replace("URL", "gopher://bmc.test");
        String pin = "    tls:\n      PIN\n";
        trust(BLOCK + second + rest, BLOCK + pin + second + pin + rest, "n2", "n3", "n4")
                .expect(1, "Pinned 2", "n3: nothing to pin", "n4: not pinned, as the host is not valid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--all", "--rack=r1"})
    void aFlagChoosesTheBmcsThatHaveTls(String flag) throws IOException {
        String rack = "  rack: r1\n";
        String ipmi = "---\n" + BLOCK.replace("n1", "n2").replace("URL", "ipmi://127.0.0.1") + rack;
        Path file = Files.writeString(dir.resolve("hosts.yaml"), filled(BLOCK + rack + ipmi));
        assertFalse(ingot("trust", "-C", dir, flag).expect(0, "Pinned 1").out().contains("n2:"));
        assertEquals(filled(BLOCK + "    tls:\n      PIN\n" + rack + ipmi), Files.readString(file));
    }

    @Test
    void anotherFingerprintIsReplacedOnlyWhenAsked() throws IOException {
        String pinned = BLOCK + "    tls: {fingerprint: '" + OTHER + "'}\n";
        trust(pinned, pinned).expect(1, RedfishBmc.fingerprint(), OTHER, "--replace");
        trust(pinned, BLOCK + "    tls: {PIN}\n", "--replace").expect(0);

        String inherited = FLEET.formatted("fingerprint: '" + OTHER + "'") + BLOCK;
        trust(inherited, inherited).expect(1, "--replace");
        trust(inherited, inherited + "    tls:\n      PIN\n", "--replace").expect(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BLOCK + "    tls: &lax {insecure: true}\n",
                HEAD + "  takeover: &yes true\n  bmc: {address: \"URL\", credentials: bmc, tls: {insecure: *yes}}\n",
                BLOCK + "    tls: {<<: {insecure: true}}\n",
                HEAD + "  <<: {bmc: {address: \"URL\", credentials: bmc}}\n"
            })
    void whatIsSharedIsLeftToAPerson(String text) throws IOException {
        trust(text, text).expect(1, RedfishBmc.fingerprint(), "by hand");
    }

    @Test
    void aBmcOutOfReachIsPinnedFromWhatTheDaemonSaw() throws Exception {
        Path work = dir.resolve("fleet");
        SimulatedHost host;
        HostFile status;
        try (var site = new LiveFleet(dir, RackPlan.of(1).withProtocols(Protocol.REDFISH))) {
            host = site.rack.hosts().get(0);
            host.set(Fault.WRONG_FINGERPRINT);
            site.declare();
            site.start();
            String name = host.name();
            Waits.until("the refusal", () -> site.record(name).reason() == Reason.BMC_TLS_UNTRUSTED);
            status = new HostFile(name, new RecordVersion(1, 1), site.record(name));
        }
        Path file = work.resolve(host.path());
        String before = Files.readString(file);
        ingot("trust", "-C", work, host.name(), "--replace").expect(1, "the status has no fingerprint");

        Files.createDirectories(work.resolve(status.path()).getParent());
        Files.writeString(work.resolve(status.path()), status.render(RecordSignature.of(text -> "mac")));
        Files.writeString(
                file,
                before.replace("/Systems/", "/Systems/Moved").replaceFirst("(:\\d+)\n", "$1/redfish/v1/Systems/2\n"));
        ingot("trust", "-C", work, host.name(), "--replace").expect(1, "the status has no fingerprint");

        Files.writeString(file, before);
        ingot("trust", "-C", work, host.name(), "--replace").expect(0, "from its status");
        assertEquals(before.replace(OTHER, RedfishBmc.fingerprint()), Files.readString(file));
    }

    @Test
    void recipientPrintsThePublicHalfAndMakesAKeyOnlyWhenAsked() {
        Path key = dir.resolve("key");
        ingot("recipient", "--key", key).expect(1, "--create");
        assertFalse(Files.exists(key));
        Run made = ingot("recipient", "--key", key, "--create");
        assertEquals(new Run(0, Key.load(key).recipient() + "\n", ""), made);
        assertEquals(made, ingot("recipient", "--key", key));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--all", "--rack=r1"})
    void aFlagReplacesNoFingerprint(String flag) throws IOException {
        String pinned = filled(BLOCK + "    tls: {fingerprint: '" + OTHER + "'}\n  rack: r1\n");
        Path file = Files.writeString(dir.resolve("hosts.yaml"), pinned);
        ingot("trust", "-C", dir, flag, "--replace").expect(1, "ingot trust --replace n1");
        assertEquals(pinned, Files.readString(file));
    }
}
