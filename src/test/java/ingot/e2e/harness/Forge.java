package ingot.e2e.harness;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.PacketLineOut;
import org.eclipse.jgit.transport.ReceiveCommand;
import org.eclipse.jgit.transport.ReceivePack;
import org.eclipse.jgit.transport.RefAdvertiser;
import org.eclipse.jgit.transport.UploadPack;

/**
 * Serves a Git repository over HTTP on loopback, and counts the daemon's polls. A test can take the forge down or
 * protect its main branch.
 */
public final class Forge implements AutoCloseable {
    public volatile boolean down;
    public volatile boolean protectsMain;

    /** This hook runs when a push has arrived, before the branch is moved. */
    public volatile Runnable duringPush = () -> {};

    private final Repository git;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger polls = new AtomicInteger();
    private final AtomicInteger refusals = new AtomicInteger();

    Forge(Repository git) throws IOException {
        this.git = git;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/fleet.git";
    }

    /** Returns the number of polls so far, including those that found the forge down. */
    public int polls() {
        return polls.get();
    }

    public int refusedPushes() {
        return refusals.get();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            boolean fetch = exchange.getRequestURI().toString().endsWith("git-upload-pack");
            boolean advertise = exchange.getRequestMethod().equals("GET");
            if (fetch && advertise) polls.incrementAndGet();
            if (down) {
                exchange.sendResponseHeaders(503, -1);
                return;
            }
            String service = fetch ? "git-upload-pack" : "git-receive-pack";
            var reply = new ByteArrayOutputStream();
            if (advertise) advertise(service, fetch, reply);
            else if (fetch) uploadPack().upload(body(exchange), reply, null);
            else receivePack().receive(body(exchange), reply, null);
            exchange.getResponseHeaders()
                    .set("Content-Type", "application/x-" + service + (advertise ? "-advertisement" : "-result"));
            exchange.sendResponseHeaders(200, reply.size());
            reply.writeTo(exchange.getResponseBody());
        }
    }

    private void advertise(String service, boolean fetch, OutputStream reply) throws IOException {
        var lines = new PacketLineOut(reply);
        lines.writeString("# service=" + service + "\n");
        lines.end();
        var refs = new RefAdvertiser.PacketLineOutRefAdvertiser(lines);
        if (fetch) uploadPack().sendAdvertisedRefs(refs);
        else receivePack().sendAdvertisedRefs(refs);
    }

    private static InputStream body(HttpExchange exchange) throws IOException {
        boolean packed = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        return packed ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
    }

    private UploadPack uploadPack() {
        var upload = new UploadPack(git);
        upload.setBiDirectionalPipe(false);
        return upload;
    }

    private ReceivePack receivePack() {
        var receive = new ReceivePack(git);
        receive.setBiDirectionalPipe(false);
        receive.setAllowNonFastForwards(false);
        receive.setPreReceiveHook((pack, commands) -> {
            duringPush.run();
            for (ReceiveCommand command : commands) {
                if (protectsMain && command.getRefName().equals(Constants.R_HEADS + FleetRepo.MAIN)) {
                    refusals.incrementAndGet();
                    command.setResult(ReceiveCommand.Result.REJECTED_OTHER_REASON, "protected branch hook declined");
                }
            }
        });
        return receive;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        Patience.until("the forge to finish", threads::isTerminated);
    }
}
