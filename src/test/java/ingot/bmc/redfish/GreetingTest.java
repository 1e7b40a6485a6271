package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.ROOT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.bmc.Bmc;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec.Trust;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import io.vertx.core.Handler;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests how the Redfish driver tells a BMC from whatever else may be at an address. */
class GreetingTest extends OnFake {
    static final String SERVICE_ROOT = "{'@odata.type': '#ServiceRoot.v1_5_0.ServiceRoot'}";

    private static final String READ_ROOT = "GET " + ROOT;
    private static final Duration SHORT = Duration.ofSeconds(2);

    private final CompletableFuture<Void> hungUp = new CompletableFuture<>();

    /** Returns a driver for a server that answers each request as it likes, and never hangs up by itself. */
    private Bmc raw(Duration timeout, Handler<NetSocket> answer) {
        NetServer server = await(vertx.createNetServer()
                .connectHandler(socket -> socket.exceptionHandler(error -> {})
                        .closeHandler(hungUp::complete)
                        .handler(request -> answer.handle(socket)))
                .listen(0, "127.0.0.1"));
        var address = new BmcAddress(BmcAddress.Protocol.REDFISH_HTTP, "127.0.0.1", server.actualPort(), "");
        return open(address, new Trust.SystemStore(), ADMIN, timeout);
    }

    @Test
    void sendsOneRequestWithNothingOfTheLogin() {
        fake.put(ROOT, SERVICE_ROOT);
        assertEquals(new Greeting(null, true), await(bmc.greet()));
        await(bmc.close());
        assertEquals(List.of(READ_ROOT), fake.routes());
        assertEquals(
                Set.of("Host", "Accept", "OData-Version", "Connection"),
                Set.copyOf(fake.heard.get(0).headers().names()));
    }

    static Stream<Arguments> strangers() {
        return Stream.of(
                arguments("a web server", Answer.of(404, "<html>Not found</html>")),
                arguments("a page for every path", Answer.of(200, "<html>Welcome</html>")),
                arguments("a request for a password", Answer.of(401).with("WWW-Authenticate", "Basic")),
                arguments("a busy proxy", Answer.of(503)),
                arguments("a redirect elsewhere", Answer.of(302).with("Location", "https://127.0.0.1/")),
                arguments("other JSON", Answer.of(200, "{'Systems': {'@odata.id': '/x'}}")),
                arguments("a list", Answer.of(200, "[]")),
                arguments("a power strip", Answer.of(200, SERVICE_ROOT)),
                arguments("a huge body", Answer.of(200, " ".repeat(RedfishHttp.LARGEST_REPLY + 1))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("strangers")
    void rejectsWhatIsNoBmc(String stranger, Answer answer) {
        fake.on(READ_ROOT, request -> answer);
        assertEquals(Kind.REJECTED, fault(bmc.greet()).kind(), stranger);
        assertEquals(List.of(READ_ROOT), fake.routes());
    }

    @Test
    void rejectsABodyThatNeverEnds() {
        Bmc endless = raw(SHORT, socket -> socket.write("HTTP/1.1 200 OK\r\n\r\n{"));
        assertEquals(Kind.REJECTED, fault(endless.greet()).kind());
        await(hungUp);
    }

    @Test
    void rejectsAPageWithoutALength() {
        Bmc old = raw(
                PATIENT, socket -> socket.write("HTTP/1.0 200 OK\r\n\r\n<html>").onComplete(written -> socket.close()));
        assertEquals(Kind.REJECTED, fault(old.greet()).kind());
    }

    @Test
    void doesNotAskASilentAddressAgain() {
        fake.on(READ_ROOT, request -> Answer.HANG);
        assertEquals(Kind.SILENT, fault(driver("", SHORT).greet()).kind());
        await(fake.hungUp);
        assertEquals(1, fake.connections.get());
    }

    @Test
    void hangsUpThoughTheServerWouldKeepTheConnection() {
        String root = FakeBmc.json(SERVICE_ROOT)
                .mergeIn(FakeBmc.json("{'Systems': </redfish/v1/Systems>}"))
                .encode();
        String reply = "HTTP/1.1 200 OK\r\nKeep-Alive: timeout=9999\r\nContent-Length: %d\r\n\r\n%s";
        await(raw(PATIENT, socket -> socket.write(reply.formatted(root.length(), root)))
                .greet());
        await(hungUp);
    }
}
