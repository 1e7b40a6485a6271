package ingot.boot.dhcp;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.FakeHosts;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Feeds mutated packets to the DHCP parser and both responders. */
class DhcpFuzzTest {
    private final BootOptions offer = new BootOptions("192.0.2.9", FakeHosts.HTTP);

    @Test
    void aPacketIsDroppedOrSurvivesARoundTripAndOnlyADeclaredHostIsAnswered() {
        Fuzz.run("DHCP", 5000, random -> {
            DhcpPacket request = DhcpPacket.parse(mutated(random));
            if (request == null) return false;
            assertArrayEquals(request.bytes(), DhcpPacket.parse(request.bytes()).bytes());

            FakeHosts hosts = new FakeHosts().declare(true);
            var proxy = new ProxyResponder(hosts, offer);
            var server = new LeaseResponder(hosts, new DhcpInterface("192.0.2.9", 24), offer);
            for (DhcpPacket reply :
                    Arrays.asList(server.answer(request), proxy.answer(request), proxy.confirm(request))) {
                if (reply == null) continue;
                DhcpPacket heard = DhcpPacket.parse(reply.bytes());
                assertEquals(List.of(FakeHosts.MAC, request.xid()), List.of(heard.mac(), heard.xid()));
                assertFalse(heard.fromClient());
                assertTrue(List.of(67, 68)
                        .contains(DhcpServer.destination(reply, true).port()));
            }
            return true;
        });
    }

    private static byte[] mutated(Random random) {
        int type = Noise.oneOf(random, List.of(DhcpPacket.DISCOVER, DhcpPacket.REQUEST, DhcpPacket.INFORM));
        DhcpPacket packet = new DhcpPacket(type, 7, FakeHosts.MAC)
                .address(DhcpPacket.Address.RELAY, random.nextBoolean() ? "192.0.2.1" : DhcpPacket.NO_ADDRESS)
                .text(DhcpPacket.VENDOR_CLASS, random.nextBoolean() ? "PXEClient:Arch" : "HTTPClient")
                .text(DhcpPacket.USER_CLASS, random.nextBoolean() ? "iPXE" : "")
                .option(DhcpPacket.ARCHITECTURE, new byte[] {0, 7})
                .addresses(DhcpPacket.REQUESTED_ADDRESS, List.of("192.0.2.101"))
                .addresses(DhcpPacket.SERVER_ID, List.of("192.0.2.9"))
                .option(DhcpPacket.RELAY_INFORMATION, new byte[] {1, 1, 0, 5, 4, (byte) 192, 0, 2, 0})
                .option(
                        DhcpPacket.CLIENT_ID,
                        Noise.bytes(random, random.nextBoolean() ? 7 : 600).getBytes());
        Buffer whole = Buffer.buffer(packet.bytes());
        // Most of the header is never read, so half of the cases mutate only the options.
        int kept = random.nextBoolean() ? 240 : 0;
        return whole.getBuffer(0, kept)
                .appendBuffer(Noise.mutate(random, whole.getBuffer(kept, whole.length())))
                .getBytes();
    }
}
