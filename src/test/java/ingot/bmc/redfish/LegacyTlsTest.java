package ingot.bmc.redfish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.status.Power;
import io.vertx.core.Vertx;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests {@code bmc.legacyTls} against OpenSSL. What a Java runtime refuses changes with its updates, so the driver runs
 * in the one that {@code INGOT_TEST_JAVA} names. {@code .ci/packages.sh} names the one that Debian gives users today.
 */
@Tag("outside")
class LegacyTlsTest extends OnVertx {
    static final BmcTuning LEGACY = new BmcTuning(null, Duration.ZERO, true, null, true);

    /** This is a TLS proxy with one cipher suite. It prints its port. */
    private static final String PROXY = """
            import asyncio, ssl, sys
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.maximum_version = ssl.TLSVersion.TLSv1_2
            tls.set_ciphers(sys.argv[1])
            tls.load_cert_chain("cert", "key")

            async def pass_on(source, sink):
                while data := await source.read(65536):
                    sink.write(data)
                sink.close()

            async def serve(reader, writer):
                back_reader, back_writer = await asyncio.open_connection("127.0.0.1", int(sys.argv[2]))
                await asyncio.gather(pass_on(reader, back_writer), pass_on(back_reader, writer))

            async def main():
                server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
                print(server.sockets[0].getsockname()[1], flush=True)
                await server.serve_forever()

            asyncio.run(main())
            """;

    /** Reads the power of the BMC at a port, without and then with the setting, and prints each outcome. */
    public static void main(String[] arguments) throws IOException {
        var redfish = new Redfish(Vertx.vertx(), Duration.ofSeconds(60), () -> true);
        var address = new BmcAddress(BmcAddress.Protocol.REDFISH, "127.0.0.1", Integer.parseInt(arguments[0]), "");
        var trust = new BmcSpec.Trust.Authority(Files.readString(Path.of("cert")));
        for (BmcTuning tuning : new BmcTuning[] {BmcTuning.NONE, LEGACY}) {
            try {
                System.out.println(redfish.open(new BmcSpec(address, "bmc", trust, null, tuning), ADMIN)
                        .power()
                        .toCompletableFuture()
                        .join());
            } catch (CompletionException e) {
                System.out.println(e.getCause().getMessage());
            }
        }
        System.exit(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"AES256-SHA", "AES128-GCM-SHA256"})
    void aBmcWithOnlyRsaKeyExchangeNeedsTheSettingThatItsErrorNames(String suite, @TempDir Path dir) throws Exception {
        var fake = new FakeBmc(vertx);
        String request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=bmc -keyout key -out cert";
        assertEquals(0, start(dir, request.split(" ", -1)).waitFor());
        Process proxy = start(dir, "/usr/bin/python3", "-c", PROXY, suite, String.valueOf(fake.port()));
        try (BufferedReader port = proxy.inputReader(UTF_8)) {
            String java =
                    System.getenv().getOrDefault("INGOT_TEST_JAVA", System.getProperty("java.home") + "/bin/java");
            String classes = String.join(
                    ":",
                    Arrays.stream(System.getProperty("java.class.path").split(":", -1))
                            .map(entry -> Path.of(entry).toAbsolutePath().toString())
                            .toList());
            Process driver = start(
                    dir,
                    java,
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    classes,
                    LegacyTlsTest.class.getName(),
                    port.readLine());
            List<String> outcomes = driver.inputReader(UTF_8).lines().toList();
            assertTrue(outcomes.get(0).endsWith("set bmc.legacyTls: true."), outcomes::toString);
            assertEquals(Power.OFF.toString(), outcomes.get(1));
        } finally {
            proxy.destroy();
        }
    }

    private static Process start(Path dir, String... command) throws IOException {
        return new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
