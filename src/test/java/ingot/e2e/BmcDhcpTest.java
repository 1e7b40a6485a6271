package ingot.e2e;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.dhcp.DhcpPacket;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Mac;
import ingot.simulator.Rack;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Checks that a BMC whose MAC is declared gets its address from the daemon's DHCP server. */
class BmcDhcpTest extends Site {
    private static final Mac BMC = new Mac("00:00:5e:00:53:a1");
    private static final String ADDRESS = "127.18.7.77";

    @Scenario
    void aBmcIsLeasedItsAddressAndNothingToBoot() throws IOException {
        build(1);
        String host = """
                apiVersion: ingot/v1
                kind: Host
                metadata: {name: leased}
                spec: {state: paused, bmc: {address: %s, mac: "%s", credentials: bmc}}
                """.formatted(ADDRESS, BMC);
        String fleet = Rack.fleetYaml().replace("198.18.", "127.18.");
        String commit = push(Map.of("leased.yaml", host, Rack.FLEET_PATH, fleet));
        start();
        awaitRevision(commit);

        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            socket.setSoTimeout(30_000);
            socket.connect(
                    InetAddress.getLoopbackAddress(),
                    requireNonNull(flags.settings().boot()).dhcpPort());
            // The daemon must not answer this unknown MAC. Answers arrive in order, so if it did, the next assertion
            // would see that answer in place of the BMC's.
            send(socket, new DhcpPacket(DhcpPacket.DISCOVER, 1, new Mac("00:00:5e:00:53:a2")));
            DhcpPacket offer = ask(socket, new DhcpPacket(DhcpPacket.DISCOVER, 2, BMC));
            assertEquals(List.of(DhcpPacket.OFFER, 2, ADDRESS), summary(offer));

            DhcpPacket ack = ask(socket, request(3, ADDRESS).text(DhcpPacket.VENDOR_CLASS, "PXEClient"));
            assertEquals(List.of(DhcpPacket.ACK, 3, ADDRESS), summary(ack));
            assertEquals(List.of("255.255.0.0"), ack.addresses(DhcpPacket.SUBNET_MASK));
            assertEquals(List.of("127.18.0.1"), ack.addresses(DhcpPacket.ROUTER));
            assertEquals(List.of("", ""), List.of(ack.bootFile(), ack.text(DhcpPacket.HOST_NAME)));
            assertEquals(DhcpPacket.NAK, ask(socket, request(4, "127.18.7.78")).type());
        }
    }

    private static DhcpPacket request(int xid, String address) {
        return new DhcpPacket(DhcpPacket.REQUEST, xid, BMC).addresses(DhcpPacket.REQUESTED_ADDRESS, List.of(address));
    }

    private static List<Object> summary(DhcpPacket reply) {
        return List.of(reply.type(), reply.xid(), reply.address(DhcpPacket.Address.YOURS));
    }

    private static void send(DatagramSocket socket, DhcpPacket request) throws IOException {
        byte[] bytes = request.bytes();
        socket.send(new DatagramPacket(bytes, bytes.length));
    }

    private static DhcpPacket ask(DatagramSocket socket, DhcpPacket request) throws IOException {
        send(socket, request);
        var reply = new DatagramPacket(new byte[1500], 1500);
        socket.receive(reply);
        return requireNonNull(DhcpPacket.parse(Arrays.copyOf(reply.getData(), reply.getLength())));
    }
}
