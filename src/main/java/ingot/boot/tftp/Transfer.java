package ingot.boot.tftp;

import ingot.boot.Traffic;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Sends one file to one TFTP client, from a port of its own. A transfer runs on the server's event loop. */
final class Transfer {
    private static final long RESEND_MILLIS = 500;
    private static final int MAX_SENDS = 20;
    /** This limit keeps a very slow client from occupying its slot for ever. */
    private static final Duration MAX_DURATION = Duration.ofMinutes(5);

    private final Vertx vertx;
    private final SocketAddress client;
    private final ObjLongConsumer<Traffic> count;
    private final Runnable onLastBlock;
    private final Runnable onEnd;
    private final DatagramSocket socket;
    private final long deadline;

    private Buffer file = Buffer.buffer();
    private int blockSize;
    private int block;
    private long resend = -1;
    private boolean ended;

    Transfer(Vertx vertx, SocketAddress client, ObjLongConsumer<Traffic> count, Runnable onLastBlock, Runnable onEnd) {
        this.vertx = vertx;
        this.client = client;
        this.count = count;
        this.onLastBlock = onLastBlock;
        this.onEnd = onEnd;
        // With address reuse, two transfers could be given the same free port.
        socket = vertx.createDatagramSocket(new DatagramSocketOptions().setReuseAddress(false));
        deadline = vertx.setTimer(MAX_DURATION.toMillis(), id -> end());
    }

    void start(String address, Buffer file, int blockSize, List<String> options) {
        // The transfer may have been evicted from its slot while the file was read.
        if (ended) return;
        this.file = file;
        this.blockSize = blockSize;
        socket.handler(this::receive)
                .listen(0, address)
                .onFailure(cause -> end())
                .onSuccess(bound -> {
                    if (options.isEmpty()) sendNextBlock();
                    else send(Tftp.withWords(Tftp.OPTIONS_ACK, options), 1);
                });
    }

    void end() {
        if (ended) return;
        ended = true;
        vertx.cancelTimer(resend);
        vertx.cancelTimer(deadline);
        socket.close();
        // A transfer that never started is not counted here. The server counts a missing file as a refusal.
        if (blockSize > 0) count.accept(atLastBlock() ? Traffic.TFTP_SENT : Traffic.TFTP_ABANDONED, 1);
        onEnd.run();
    }

    private void receive(DatagramPacket packet) {
        if (!packet.sender().equals(client)) return;
        int opcode = Tftp.opcode(packet.data());
        // UEFI firmware ends its first request with an error, once it has learnt the size.
        if (opcode == Tftp.ERROR) end();
        // Answering a repeated acknowledgement would double every later packet.
        if (opcode != Tftp.ACK || packet.data().getUnsignedShort(2) != (block & 0xffff)) return;
        vertx.cancelTimer(resend);
        if (atLastBlock()) end();
        else sendNextBlock();
    }

    private boolean atLastBlock() {
        return block * blockSize > file.length();
    }

    private void sendNextBlock() {
        int from = block++ * blockSize;
        // The download is reported before its last acknowledgement, which a client doesn't repeat if it is lost.
        if (atLastBlock()) onLastBlock.run();
        int length = Math.min(blockSize, file.length() - from);
        count.accept(Traffic.TFTP_BYTES, length);
        send(Tftp.numbered(Tftp.DATA, block).appendBuffer(file, from, length), 1);
    }

    private void send(Buffer packet, int sends) {
        if (sends > MAX_SENDS) end();
        if (ended) return;
        socket.send(packet, client.port(), client.host());
        resend = vertx.setTimer(RESEND_MILLIS, id -> send(packet, sends + 1));
    }
}
