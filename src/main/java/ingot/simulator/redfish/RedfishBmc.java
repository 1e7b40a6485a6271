package ingot.simulator.redfish;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.BmcAddress;
import ingot.secrets.Credentials;
import ingot.simulator.BmcAccount;
import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FlashHolds;
import ingot.simulator.flash.FlashStep;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.InstantSource;
import java.util.concurrent.CompletionStage;

/**
 * A simulated BMC that speaks Redfish on loopback. This class is the network side, where requests and replies get lost,
 * and {@link RedfishService} carries out the requests.
 */
public final class RedfishBmc implements SimulatedBmc {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int LARGEST_REQUEST = 64 << 10;

    private final HttpServer server;
    private final Chassis chassis;
    private final boolean tls;
    private final BmcAccount account;
    private final Logins logins;
    private final RedfishService service;
    private int requests;
    private boolean hangsNext;

    private RedfishBmc(
            HttpServer server, Chassis chassis, Vendor vendor, BmcAccount account, boolean tls, InstantSource clock) {
        this.server = server;
        this.chassis = chassis;
        this.tls = tls;
        this.account = account;
        logins = new Logins(account, vendor, clock);
        service = new RedfishService(chassis, vendor, account, logins, clock);
    }

    /** Starts a BMC without quirks on 127.0.0.1. A port of 0 means any free port. */
    public static CompletionStage<SimulatedBmc> start(
            Vertx vertx, Chassis chassis, Credentials credentials, boolean tls, int port) {
        return start(vertx, chassis, Vendor.PLAIN, credentials, tls, port, InstantSource.system());
    }

    public static CompletionStage<SimulatedBmc> start(
            Vertx vertx,
            Chassis chassis,
            Vendor vendor,
            Credentials credentials,
            boolean tls,
            int port,
            InstantSource clock) {
        return start(vertx, chassis, vendor, new BmcAccount(chassis, credentials), tls, port, clock);
    }

    public static CompletionStage<SimulatedBmc> start(
            Vertx vertx,
            Chassis chassis,
            Vendor vendor,
            BmcAccount account,
            boolean tls,
            int port,
            InstantSource clock) {
        var options = new HttpServerOptions().setHttp2ClearTextEnabled(false);
        if (tls) options.setSsl(true).setKeyCertOptions(SelfSigned.SHARED.keys());
        var bmc = new RedfishBmc(vertx.createHttpServer(options), chassis, vendor, account, tls, clock);
        return bmc.server
                // Clients that hang up, or refuse the certificate, are part of the simulation and not worth a log line.
                .exceptionHandler(error -> {})
                .connectionHandler(connection -> connection.exceptionHandler(error -> {}))
                .requestHandler(bmc::receive)
                .listen(port, LOOPBACK)
                .<SimulatedBmc>map(bmc)
                .toCompletionStage();
    }

    /**
     * Returns the fingerprint of the certificate that every simulated BMC in this process shows, as {@code sha256:} and
     * hex digits.
     */
    public static String fingerprint() {
        return SelfSigned.SHARED.fingerprint();
    }

    @Override
    public BmcAddress address() {
        var protocol = tls ? BmcAddress.Protocol.REDFISH : BmcAddress.Protocol.REDFISH_HTTP;
        return new BmcAddress(protocol, LOOPBACK, server.actualPort(), service.system());
    }

    @Override
    public BmcAccount account() {
        return account;
    }

    @Override
    public synchronized Counts counts() {
        return new Counts(
                requests, service.changes(), logins.refused(), logins.open().size());
    }

    @Override
    public CompletionStage<Void> close() {
        return server.close().toCompletionStage();
    }

    private void receive(HttpServerRequest request) {
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
            if (body.length() <= LARGEST_REQUEST) body.appendBuffer(chunk);
        });
        request.endHandler(end -> serve(request, body));
    }

    private synchronized void serve(HttpServerRequest request, Buffer body) {
        requests++;
        if (chassis.has(Fault.BMC_SILENT) || loses(request)) return;
        if (chassis.firmware().restartStep() == FlashStep.RESTARTING) {
            request.connection().close();
            return;
        }
        FlashHolds holds = chassis.firmware().holds();
        boolean update = service.startsUpdate(request.method().name(), request.path());
        if (update && holds.has(FlashStep.UPLOADING)) {
            afterHold(FlashStep.UPLOADING, () -> request.connection().close());
            return;
        }
        Response response = body.length() > LARGEST_REQUEST
                ? Response.error(413, "PayloadTooLarge")
                : service.answer(
                        request.method().name(),
                        request.path(),
                        requireNonNullElse(request.query(), ""),
                        request.headers(),
                        body);
        if (loses(request)) return;
        long delay = chassis.bmcDelay().toMillis();
        if (update && response.status() == 202 && holds.has(FlashStep.UNANSWERED))
            afterHold(FlashStep.UNANSWERED, () -> send(request, response));
        else if (delay == 0) send(request, response);
        else Vertx.currentContext().owner().setTimer(delay, id -> send(request, response));
    }

    private void afterHold(FlashStep step, Runnable rest) {
        Future.fromCompletionStage(chassis.firmware().holds().arrive(step), Vertx.currentContext())
                .onSuccess(released -> rest.run());
    }

    private static void send(HttpServerRequest request, Response response) {
        HttpServerResponse out =
                request.response().setStatusCode(response.status()).putHeader("OData-Version", "4.0");
        response.headers().forEach(out::putHeader);
        if (response.body().isEmpty()) out.end();
        else
            out.putHeader("Content-Type", "application/json")
                    .end(response.body().toBuffer());
    }

    /**
     * Returns whether to lose the request or its reply. Losses alternate between dropping the connection and leaving it
     * hanging.
     */
    private boolean loses(HttpServerRequest request) {
        if (!chassis.loses()) return false;
        if (!hangsNext) request.connection().close();
        hangsNext = !hangsNext;
        return true;
    }
}
