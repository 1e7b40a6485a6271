package ingot.simulator;

import static java.util.Objects.requireNonNull;

import ingot.boot.dhcp.DhcpPacket;
import ingot.fleet.Mac;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * Gets a DHCP lease for a simulated machine.
 *
 * @param identify adds the options by which the firmware or iPXE identifies itself
 */
record DhcpClient(MachineBoot boot, Mac mac, UnaryOperator<DhcpPacket> identify) {
    private static final int SENDS = 8;

    /** Returns the server's acknowledgement, or fails after a few unanswered packets. */
    Future<DhcpPacket> lease() {
        int xid = ThreadLocalRandom.current().nextInt();
        return UdpClient.converse(
                boot,
                udp -> exchange(udp, new DhcpPacket(DhcpPacket.DISCOVER, xid, mac), DhcpPacket.OFFER)
                        .map(offer -> new DhcpPacket(DhcpPacket.REQUEST, xid, mac)
                                .addresses(
                                        DhcpPacket.REQUESTED_ADDRESS, List.of(offer.address(DhcpPacket.Address.YOURS)))
                                .option(DhcpPacket.SERVER_ID, offer.option(DhcpPacket.SERVER_ID)))
                        .compose(request -> exchange(udp, request, DhcpPacket.ACK)));
    }

    private Future<DhcpPacket> exchange(UdpClient udp, DhcpPacket request, int answer) {
        Buffer bytes = Buffer.buffer(identify.apply(request).broadcast(true).bytes());
        return udp.ask(bytes, boot.lan.dhcpPort, SENDS, packet -> {
                    DhcpPacket reply = DhcpPacket.parse(packet.data().getBytes());
                    return reply != null && reply.xid() == request.xid() && reply.type() == answer;
                })
                .map(packet -> requireNonNull(DhcpPacket.parse(packet.data().getBytes())));
    }
}
