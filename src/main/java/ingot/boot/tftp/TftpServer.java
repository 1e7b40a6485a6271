package ingot.boot.tftp;

import static java.util.Objects.requireNonNull;

import ingot.boot.BootException;
import ingot.boot.BootFile;
import ingot.boot.BootHosts;
import ingot.boot.BootSettings;
import ingot.boot.FairSlots;
import ingot.boot.GrubScripts;
import ingot.boot.Traffic;
import ingot.status.report.BootEvent;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import io.vertx.core.net.SocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Serves the loaders and GRUB's entry script by TFTP, and no other file. */
public final class TftpServer {
    static final int MAX_TRANSFERS = 256;

    private static final int NOT_FOUND = 1;
    private static final int FORBIDDEN = 2;
    private static final int ILLEGAL = 4;

    private record Asked(SocketAddress client, ReadRequest request) {}

    private final Vertx vertx;
    private final BootSettings settings;
    private final BootHosts hosts;
    private final String grubEntry;
    private final DatagramSocket socket;
    private final FairSlots slots = new FairSlots(MAX_TRANSFERS);
    private final Map<Asked, Transfer> transfers = new ConcurrentHashMap<>();

    private TftpServer(Vertx vertx, BootSettings settings, BootHosts hosts, int httpPort) {
        this.grubEntry = GrubScripts.entry(settings.told(httpPort));
        this.vertx = vertx;
        this.settings = settings;
        this.hosts = hosts;
        socket = vertx.createDatagramSocket(new DatagramSocketOptions().setReuseAddress(false));
    }

    public static Future<TftpServer> start(Vertx vertx, BootSettings settings, BootHosts hosts, int httpPort) {
        var server = new TftpServer(vertx, settings, hosts, httpPort);
        return server.socket
                .handler(server::receive)
                .listen(settings.tftpPort(), settings.address())
                .map(server)
                .recover(cause -> server.close()
                        .transform(closed -> Future.failedFuture(
                                BootException.bind("TFTP", settings.address(), settings.tftpPort(), cause))));
    }

    public int port() {
        return socket.localAddress().port();
    }

    public Future<Void> close() {
        return socket.close().onComplete(closed -> transfers.values().forEach(Transfer::end));
    }

    private void receive(DatagramPacket packet) {
        int opcode = Tftp.opcode(packet.data());
        if (opcode == Tftp.WRITE) refuse(packet.sender(), FORBIDDEN, "read only");
        if (opcode != Tftp.READ) return;
        var request = new ReadRequest(Tftp.words(packet.data()));
        var asked = new Asked(packet.sender(), request);
        Optional<BootFile> loader = request.loader();
        if (!request.isOctet()) refuse(asked.client(), ILLEGAL, "only octet mode is served");
        else if (loader.isEmpty() && !request.asksForGrubEntry()) refuse(asked.client(), NOT_FOUND, "no such file");
        else if (!transfers.containsKey(asked)) send(asked, loader.orElse(null));
    }

    /** Sends the loader, or GRUB's entry script if that is null. */
    private void send(Asked asked, @Nullable BootFile loader) {
        FairSlots.Slot slot = slots.take(
                asked.client().hostAddress(),
                () -> requireNonNull(transfers.get(asked)).end());
        // A full server stays silent, so that the client asks again. An error would end the client's boot.
        if (slot == null) return;
        var transfer = new Transfer(
                vertx,
                asked.client(),
                hosts::count,
                () -> asked.request()
                        .asker()
                        .filter(mac -> hosts.byMac(mac) != null)
                        .ifPresent(mac -> hosts.saw(mac, BootEvent.LOADER_FETCHED)),
                () -> {
                    slot.leave();
                    transfers.remove(asked);
                });
        transfers.put(asked, transfer);
        Future<Buffer> content = loader == null
                ? Future.succeededFuture(Buffer.buffer(grubEntry))
                : vertx.fileSystem().readFile(loader.in(settings.files()).toString());
        content.onSuccess(file -> {
                    ReadRequest.Terms terms = asked.request().negotiate(file.length(), settings.tftpBlockSize());
                    transfer.start(settings.address(), file, terms.blockSize(), terms.options());
                })
                .onFailure(missing -> {
                    transfer.end();
                    refuse(asked.client(), NOT_FOUND, requireNonNull(loader).name() + " is missing on the server");
                });
    }

    private void refuse(SocketAddress client, int code, String message) {
        hosts.count(Traffic.TFTP_REFUSED, 1);
        socket.send(Tftp.error(code, message), client.port(), client.host());
    }
}
