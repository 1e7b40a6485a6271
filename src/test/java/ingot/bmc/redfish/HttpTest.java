package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.LOG_IN;
import static ingot.bmc.redfish.FakeBmc.POST_RESET;
import static ingot.bmc.redfish.FakeBmc.READ_SYSTEM;
import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SESSIONS;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.BmcTuning;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.net.NetServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the Redfish driver's HTTP: redirects, repeats, limits and connections. */
class HttpTest extends OnFake {
    private static final BmcFault SILENT = new BmcFault(Kind.SILENT, "The BMC did not answer.");

    @Test
    void asksForPlainJsonWithoutCompression() {
        await(bmc.power());
        MultiMap headers = fake.heard(READ_SYSTEM).get(0).headers();
        assertEquals("4.0", headers.get("OData-Version"));
        assertEquals("application/json", headers.get("Accept"));
        assertNull(headers.get("Accept-Encoding"));
        assertNull(headers.get("Upgrade"));
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307, 308})
    void followsRedirectsWithMethodAndBody(int status) {
        for (String route : List.of(LOG_IN, READ_SYSTEM, POST_RESET)) {
            fake.on(
                    route,
                    request -> request.uri().endsWith("/")
                            ? Answer.USUAL
                            : Answer.of(status)
                                    .with("Location", "http://127.0.0.1:" + fake.port() + request.uri() + "/"));
        }
        await(bmc.setPower(PowerCommand.ON));
        fake.heard.clear();
        assertEquals(Power.ON, await(bmc.power()));
        assertEquals(List.of(READ_SYSTEM), fake.routes());
    }

    @Test
    void takesNoPasswordToAnotherOrigin() {
        var other = new FakeBmc(vertx);
        fake.on(LOG_IN, request -> Answer.of(307).with("Location", "http://127.0.0.1:" + other.port() + SESSIONS));
        assertEquals(
                rejected("The BMC gave a link or redirect that is broken, or leads to another scheme, host or port."),
                fault(bmc.power()));
        assertEquals(List.of(), other.routes());
    }

    @ParameterizedTest
    @CsvSource({"302, http://127.0.0.1:PORT", "308, //127.0.0.1:PORT", "307, http://127.0.0.1:OWN@127.0.0.1:PORT"})
    void takesNeitherItsTokenNorBasicAuthenticationThere(int status, String origin) {
        var other = new FakeBmc(vertx);
        String elsewhere = origin.replace("OWN", "" + fake.port()).replace("PORT", "" + other.port()) + SYSTEM;
        fake.on(READ_SYSTEM, request -> Answer.of(status).with("Location", elsewhere));
        assertEquals(Kind.REJECTED, fault(bmc.power()).kind());
        fake.on(LOG_IN, request -> Answer.of(404));
        assertEquals(Kind.REJECTED, fault(driver(SYSTEM, PATIENT).power()).kind());

        assertEquals(
                List.of(false, true),
                fake.heard(READ_SYSTEM).stream()
                        .map(request -> request.headers().contains("Authorization"))
                        .toList());
        assertEquals(List.of(), other.routes());
    }

    @Test
    void endsALoopOfRedirects() {
        fake.on(READ_SYSTEM, request -> Answer.of(308).with("Location", SYSTEM));
        assertEquals(rejected("The BMC redirects without end."), fault(bmc.power()));
    }

    @Test
    void repeatsAReadThatIsDroppedOrCutShort() {
        Answer cut = Answer.of(200, "{'PowerSt").with("Content-Length", "99");
        fake.next(READ_SYSTEM, Answer.DROP_REQUEST, cut, Answer.DROP_REPLY);
        assertEquals(Power.OFF, await(bmc.power()));
        assertEquals(1, fake.heard(LOG_IN).size());
    }

    @Test
    void aBmcThatDropsEverythingIsSilent() {
        fake.on("GET " + ROOT, request -> Answer.DROP_REQUEST);
        assertEquals(SILENT, fault(bmc.power()));
        assertEquals(List.of(), fake.heard(LOG_IN));
    }

    @Test
    void aBmcThatHangsIsSilent() {
        fake.on("GET " + ROOT, request -> Answer.HANG);
        assertEquals(SILENT, fault(driver(SYSTEM, Duration.ofMillis(100)).power()));
    }

    @Test
    void callsTakeTurns() {
        Stream.of(bmc.setPower(PowerCommand.ON), bmc.setPower(PowerCommand.OFF), bmc.power())
                .forEach(OnVertx::await);
        assertEquals(
                List.of("GET " + ROOT, LOG_IN, READ_SYSTEM, POST_RESET, READ_SYSTEM, POST_RESET, READ_SYSTEM),
                fake.routes());
    }

    @Test
    void aChangeIsNotSentOnceItsCallHasRunOutOfTime() {
        fake.on(READ_SYSTEM, request -> {
            now = now.plus(Duration.ofHours(1));
            return Answer.USUAL;
        });
        assertEquals(SILENT, fault(bmc.setPower(PowerCommand.ON)));
        assertEquals(List.of(), fake.heard(POST_RESET));
    }

    @Test
    void repeatsAReadAfterAServerError() {
        fake.next(READ_SYSTEM, Answer.of(500), Answer.of(503));
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            500 | {'error': {'@Message.ExtendedInfo': {'MessageId': 'IDRAC.2.8.SYS518'}}}             | BUSY     | 500 (SYS518)
            400 | {'error': {'@Message.ExtendedInfo': [{'MessageId': 'InvalidOperationForSystemState'}]}} | BUSY | 400 (InvalidOperationForSystemState)
            400 | {'@Message.ExtendedInfo': [{'MessageId': 'Base.1.8.ResourceInUse'}]}                | BUSY     | 400 (ResourceInUse)
            503 | <html>Starting</html>                                                               | BUSY     | 503
            403 | {'error': {'code': 'Base.1.0.InsufficientPrivilege', 'message': 'may quote a secret'}} | REJECTED | 403 (InsufficientPrivilege)
            500 | []                                                                                  | REJECTED | 500
            """)
    void sortsErrorsByStatusAndMessageId(int status, String body, Kind kind, String named) {
        fake.on(READ_SYSTEM, request -> Answer.of(status, body));
        assertEquals(
                new BmcFault(kind, "The BMC answered HTTP " + named + " to a request to read the system."),
                fault(bmc.power()));
    }

    @Test
    void aWebPageIsNoRedfishService() {
        fake.on("GET " + ROOT, request -> Answer.of(200, "<html></html>"));
        assertEquals(
                rejected("The BMC's answer to a request to read /redfish/v1/ is not a JSON object."),
                fault(bmc.power()));
    }

    @Test
    void refusesAHugeAnswer() {
        fake.on(READ_SYSTEM, request -> Answer.of(200, " ".repeat(RedfishHttp.LARGEST_REPLY + 1)));
        assertEquals(rejected("The BMC's answer is larger than 4 MiB."), fault(bmc.power()));
    }

    @Test
    void refusesAnAnswerThatWouldBeHugeOnceParsed() {
        fake.on(READ_SYSTEM, request -> Answer.of(200, "{'Oem': [" + "{},".repeat(1_000_000) + "{}]}"));

        assertEquals(rejected("The BMC's answer has more than 100000 values."), fault(bmc.power()));
    }

    @ParameterizedTest
    @CsvSource({"'0,', 90000, 3", "' ', 4000000, 5"})
    void stopsReadingOnceTheAnswersToOneCallAreHuge(String filler, int times, int mostRead) {
        Answer large = Answer.of(200, "{'Name': 'disk', 'Oem': [" + filler.repeat(times) + "0]}");
        fake.collection(SYSTEM, "Storage", "{'Drives': [</d/1>, </d/2>, </d/3>, </d/4>, </d/5>, </d/6>]}");
        for (int i = 1; i <= 6; i++) fake.on("GET /d/" + i, request -> large);

        assertEquals(List.of(), await(bmc.inventory()).hardware().disks());
        assertEquals(
                mostRead,
                fake.routes().stream()
                        .filter(route -> route.startsWith("GET /d/"))
                        .count());
        assertEquals(Power.OFF, await(bmc.power()));
    }

    /** Changing the case of all these letters would take the JDK longer than this test waits. */
    @Test
    void readsAUuidOfMillionsOfLettersThatGrowInLowerCase() {
        fake.put(SYSTEM, "{'UUID': '" + "\u0130".repeat(2_000_000) + "'}");

        assertNull(await(bmc.inventory()).hardware().uuid());
    }

    @Test
    void listsABoundedNumberOfDrives() {
        fake.collection(SYSTEM, "SimpleStorage", "{'Devices': [" + "{},".repeat(5000) + "{}]}");

        assertEquals(128, await(bmc.inventory()).hardware().disks().size());
    }

    @ParameterizedTest
    @CsvSource({"65536, 60000, REJECTED", "1, 100, SILENT"})
    void anEndlessAnswerEndsByItsSizeOrItsTime(int bytesAtATime, int timeoutMillis, Kind kind) {
        NetServer endless = await(vertx.createNetServer()
                .connectHandler(socket -> socket.exceptionHandler(cutOff -> {}).handler(request -> {
                    socket.write("HTTP/1.1 200 OK\r\n\r\n");
                    long timer = vertx.setPeriodic(1, id -> socket.write(" ".repeat(bytesAtATime)));
                    socket.closeHandler(closed -> vertx.cancelTimer(timer));
                }))
                .listen(0, "127.0.0.1"));
        var address = new BmcAddress(Protocol.REDFISH_HTTP, "127.0.0.1", endless.actualPort(), "");

        assertEquals(
                kind,
                fault(open(address, new Trust.Insecure(), ADMIN, Duration.ofMillis(timeoutMillis))
                                .power())
                        .kind());
    }

    @Test
    void namesAnAnswerThatIsNotHttp() {
        NetServer ssh = await(vertx.createNetServer()
                .connectHandler(socket -> socket.handler(request -> socket.write("SSH-2.0-example a b\r\n\r\n")))
                .listen(0, "127.0.0.1"));
        var address = new BmcAddress(Protocol.REDFISH_HTTP, "127.0.0.1", ssh.actualPort(), "");
        assertEquals(
                rejected("The BMC's answer is not HTTP."),
                fault(open(address, new Trust.Insecure(), ADMIN, PATIENT).power()));
    }

    @Test
    void aClosedPortIsRefusedAndClosingStillSucceeds() {
        await(bmc.power());
        fake.stop();
        assertEquals(new BmcFault(Kind.CONNECTION_REFUSED, "The BMC refused the connection."), fault(bmc.power()));
        await(bmc.close());
    }

    @Test
    void saysWhenANameDoesNotResolve() {
        DatagramSocket dns = vertx.createDatagramSocket();
        // This name server answers every query with "no such name".
        dns.handler(query -> dns.send(
                query.data().setShort(2, (short) 0x8183), query.sender().port(), "127.0.0.1"));
        await(dns.listen(0, "127.0.0.1"));
        Vertx resolving = Vertx.vertx(new VertxOptions()
                .setAddressResolverOptions(new AddressResolverOptions()
                        .addServer("127.0.0.1:" + dns.localAddress().port())
                        .setSearchDomains(List.of())));
        var spec = new BmcSpec(
                new BmcAddress(Protocol.REDFISH, "bmc.invalid", 443, ""),
                "bmc",
                new Trust.Insecure(),
                null,
                BmcTuning.NONE);
        try {
            assertEquals(
                    Kind.NAME_NOT_RESOLVED,
                    fault(redfish(resolving, PATIENT).open(spec, ADMIN).power()).kind());
        } finally {
            await(resolving.close());
        }
    }

    @Test
    void hasNoConsole() {
        assertEquals(
                rejected("A console needs an ipmi:// address; Redfish carries none."),
                fault(bmc.console(output -> {})));
    }

    @Test
    void requestsThatFollowEachOtherShareOneConnection() {
        await(bmc.inventory());
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(1, fake.connections.get());
    }

    @Test
    void theLastDriverToCloseHangsUp() {
        var redfish = redfish(vertx, PATIENT);
        var spec = new BmcSpec(fake.address(SYSTEM), "bmc", new Trust.SystemStore(), null, BmcTuning.NONE);
        Bmc first = redfish.open(spec, ADMIN);
        Bmc second = redfish.open(spec, ADMIN);
        await(first.power());
        await(first.close());
        await(first.close());
        assertEquals(Power.OFF, await(second.power()));

        await(second.close());
        // This wait is shorter than the time for which an idle connection is kept.
        await(fake.hungUp.orTimeout(PATIENT.toSeconds(), TimeUnit.SECONDS));
        assertEquals(Power.OFF, await(redfish.open(spec, ADMIN).power()));
    }
}
