package ingot.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.boot.http.HttpServers;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that slow clients can't shut others out. The slow clients connect from a loopback address of their own. */
class SlowClientsTest extends ServedFixture {
    private static final String SLOW = "127.0.0.2";
    private static final String SOUND = "127.0.0.1";
    private static final String LARGE = "boot=b\nmode=uefi\nmodel=" + "m".repeat(20_000);

    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) socket.close();
    }

    private Socket connect(String from) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), service.httpPort(), InetAddress.getByName(from), 0);
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        return socket;
    }

    private String ask(Socket socket) throws IOException {
        socket.getOutputStream().write("GET /boot.ipxe HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(UTF_8));
        return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }

    @Test
    void idleConnectionsAreBoundedAndKeepNoOtherAddressOut() throws IOException {
        for (int i = 1; i < HttpServers.MAX_CONNECTIONS; i++) connect(SLOW);
        assertEquals("HTTP/1.1 200", ask(connect(SLOW)));
        assertEquals(-1, connect(SLOW).getInputStream().read());

        assertEquals("HTTP/1.1 200", ask(connect(SOUND)));
        assertEquals(-1, sockets.get(0).getInputStream().read());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/boot.ipxe", "/boot/52-54-00-00-00-01/initrd"})
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aClientThatAsksWithoutReadingIsCutOff(String path) throws IOException {
        hosts.declare(true);
        Files.write(dir.resolve("initrd"), new byte[1 << 20]);
        OutputStream out = connect(SLOW).getOutputStream();
        byte[] requests =
                ("GET " + path + " HTTP/1.1\r\nHost: a\r\n\r\n").repeat(1000).getBytes(UTF_8);

        // These requests are far more than the kernel's buffers can take.
        assertThrows(SocketException.class, () -> {
            for (int i = 0; i < 500; i++) out.write(requests);
        });
        assertEquals("HTTP/1.1 200", ask(connect(SOUND)));
    }

    @Test
    void unfinishedLargeCallsAreBoundedAndKeepNoOtherCallOut() {
        HttpClient slow = client(SLOW);
        List<Integer> answers = new CopyOnWriteArrayList<>();
        List<HttpClientRequest> unfinished = new ArrayList<>();
        for (int i = 0; i < 33; i++) {
            HttpClientRequest request = Waits.result(report(slow).toCompletionStage());
            unfinished.add(request);
            request.exceptionHandler(cutOff -> {}).setChunked(true).write(LARGE);
            request.response().onSuccess(response -> answers.add(response.statusCode()));
        }
        Waits.until("one turned away", () -> answers.equals(List.of(503)));

        assertEquals(200, status(slow, "boot=b\nmode=uefi\n"));
        assertEquals(200, status(client(SOUND), LARGE));
        unfinished.forEach(request -> request.connection().close());
        // There are more calls than slots, so the test passes only if each call frees its slot.
        for (int i = 0; i < 40; i++) Waits.until("a slot", () -> status(slow, LARGE) == 200);
    }

    private HttpClient client(String from) {
        return vertx.httpClientBuilder()
                .with(new HttpClientOptions()
                        .setTrustAll(true)
                        .setVerifyHost(false)
                        .setLocalAddress(from))
                .with(new PoolOptions().setHttp1MaxSize(64))
                .withConnectHandler(connection -> connection.exceptionHandler(cutOff -> {}))
                .build();
    }

    private Future<HttpClientRequest> report(HttpClient client) {
        return client.request(new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(callUrl("report"))
                .putHeader("Authorization", "Bearer " + FakeHosts.TOKEN));
    }

    /** Returns the HTTP status of a report with this body, or zero if the server hung up. */
    private int status(HttpClient client, String body) {
        return Waits.result(report(client)
                .compose(request -> request.send(body))
                .map(HttpClientResponse::statusCode)
                .otherwise(0)
                .toCompletionStage());
    }
}
