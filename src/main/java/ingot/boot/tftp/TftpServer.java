package ingot.boot.tftp;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootException;
import ingot.boot.BootFile;
import ingot.boot.BootHosts;
import ingot.boot.BootSettings;
import ingot.boot.Traffic;
import ingot.fleet.Mac;
import ingot.status.Sighting;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import io.vertx.core.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Serves the two loaders, and nothing else. */
public final class TftpServer {
    private static final int MAX_TRANSFERS = 256;

    private static final int NOT_FOUND = 1;
    private static final int FORBIDDEN = 2;
    private static final int ILLEGAL = 4;

    /** Some boot ROMs end the name with a stray 0xff. */
    private static final Pattern NAME = Pattern.compile("/?(?:([\\p{XDigit}-]{17})/)?([a-z.]+)\\xff?");

    private record Request(SocketAddress client, List<String> words) {}

    private final Vertx vertx;
    private final BootSettings settings;
    private final BootHosts hosts;
    private final DatagramSocket socket;
    private final Map<Request, Transfer> transfers = new ConcurrentHashMap<>();

    private TftpServer(Vertx vertx, BootSettings settings, BootHosts hosts) {
        this.vertx = vertx;
        this.settings = settings;
        this.hosts = hosts;
        socket = vertx.createDatagramSocket(new DatagramSocketOptions().setReuseAddress(false));
    }

    public static Future<TftpServer> start(Vertx vertx, BootSettings settings, BootHosts hosts) {
        var server = new TftpServer(vertx, settings, hosts);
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
        var request = new Request(packet.sender(), Tftp.words(packet.data()));
        if (request.words().size() < 2 || !request.words().get(1).equalsIgnoreCase("octet")) {
            refuse(request.client(), ILLEGAL, "only octet mode is served");
            return;
        }
        Matcher name = NAME.matcher(request.words().get(0));
        Optional<BootFile> loader = Stream.of(BootFile.BIOS_LOADER, BootFile.UEFI_LOADER)
                .filter(file -> name.matches() && file.fileName.equals(name.group(2)))
                .findAny();
        if (loader.isEmpty()) refuse(request.client(), NOT_FOUND, "no such file");
        // A client that finds the server full asks again, whereas an error would end its boot.
        else if (transfers.size() < MAX_TRANSFERS && !transfers.containsKey(request)) {
            send(request, loader.get(), Mac.parse(requireNonNullElse(name.group(1), "")));
        }
    }

    private void send(Request request, BootFile loader, Optional<Mac> asker) {
        var transfer = new Transfer(
                vertx,
                request.client(),
                hosts::count,
                () -> asker.filter(mac -> hosts.byMac(mac) != null)
                        .ifPresent(mac -> hosts.saw(mac, Sighting.LOADER_FETCHED)),
                () -> transfers.remove(request));
        transfers.put(request, transfer);
        vertx.fileSystem()
                .readFile(loader.in(settings.files()).toString())
                .onSuccess(file -> negotiate(request.words(), file, transfer))
                .onFailure(missing -> {
                    transfer.end();
                    refuse(request.client(), NOT_FOUND, loader.fileName + " is missing on the server");
                });
    }

    /** Acknowledges only options that were asked for: UEFI firmware gives up on any other. */
    private void negotiate(List<String> words, Buffer file, Transfer transfer) {
        int blockSize = Tftp.DEFAULT_BLOCK_SIZE;
        List<String> accepted = new ArrayList<>();
        for (int i = 2; i + 1 < words.size(); i += 2) {
            String option = words.get(i).toLowerCase(Locale.ROOT);
            String value = words.get(i + 1);
            if (accepted.contains(option)) continue;
            if (option.equals("tsize")) accepted.addAll(List.of(option, String.valueOf(file.length())));
            if (option.equals("blksize") && value.matches("\\d{1,5}") && Integer.parseInt(value) >= 8) {
                blockSize = Math.min(Integer.parseInt(value), settings.tftpBlockSize());
                accepted.addAll(List.of(option, String.valueOf(blockSize)));
            }
        }
        transfer.start(settings.address(), file, blockSize, accepted);
    }

    private void refuse(SocketAddress client, int code, String message) {
        hosts.count(Traffic.TFTP_REFUSED, 1);
        socket.send(Tftp.error(code, message), client.port(), client.host());
    }
}
