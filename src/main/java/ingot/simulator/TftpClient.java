package ingot.simulator;

import ingot.boot.tftp.Tftp;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.datagram.DatagramPacket;
import java.util.List;

/** Downloads one file by TFTP, and keeps only its size. */
final class TftpClient {
    private static final int SENDS = 12;

    private final UdpClient udp;
    private final Promise<Integer> done = Promise.promise();
    private int blockSize = Tftp.DEFAULT_BLOCK_SIZE;
    private int block;
    private int size;

    private TftpClient(UdpClient udp) {
        this.udp = udp;
    }

    static Future<Integer> read(MachineBoot boot, String name) {
        return UdpClient.converse(boot, udp -> {
            var client = new TftpClient(udp);
            Buffer request = Tftp.withWords(Tftp.READ, List.of(name, "octet", "tsize", "0", "blksize", "1468"));
            udp.ask(request, boot.lan.tftpPort, SENDS, any -> true)
                    .onSuccess(client::receive)
                    .onFailure(client.done::fail);
            return client.done.future();
        });
    }

    private void receive(DatagramPacket packet) {
        Buffer data = packet.data();
        int port = packet.sender().port();
        if (Tftp.opcode(data) == Tftp.OPTIONS_ACK) {
            List<String> options = Tftp.words(data);
            if (options.contains("blksize")) blockSize = Integer.parseInt(options.get(options.indexOf("blksize") + 1));
        } else if (Tftp.opcode(data) == Tftp.DATA) {
            block++;
            size += data.length() - 4;
            if (data.length() - 4 < blockSize) {
                udp.send(Tftp.numbered(Tftp.ACK, block), port).map(size).onComplete(done);
                return;
            }
        } else {
            done.fail("the TFTP server refused");
            return;
        }
        Buffer next = Tftp.numbered(Tftp.DATA, block + 1);
        udp.ask(
                        Tftp.numbered(Tftp.ACK, block),
                        port,
                        SENDS,
                        reply -> reply.sender().port() == port
                                && reply.data().length() >= 4
                                && reply.data().slice(0, 4).equals(next))
                .onSuccess(this::receive)
                .onFailure(done::fail);
    }
}
