package ingot.boot.tftp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.Traffic;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the TFTP server through a UDP socket. */
class TftpServerTest extends ServedFixture {
    private DatagramSocket socket;
    private int peer;

    @BeforeEach
    void open() throws IOException {
        hosts.declare(true);
        Files.write(dir.resolve("snponly.efi"), new byte[1024]);
        socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        socket.setSoTimeout(60_000);
        peer = service.tftpPort();
    }

    @AfterEach
    void close() {
        socket.close();
    }

    private void send(Buffer packet) throws IOException {
        socket.send(new DatagramPacket(packet.getBytes(), packet.length(), InetAddress.getLoopbackAddress(), peer));
    }

    private Buffer receive() throws IOException {
        var packet = new DatagramPacket(new byte[2048], 2048);
        socket.receive(packet);
        peer = packet.getPort();
        return Buffer.buffer().appendBytes(packet.getData(), 0, packet.getLength());
    }

    /** Returns the size of the block with this number, skipping any repeats of earlier blocks. */
    private int sizeOfBlock(int number) throws IOException {
        Buffer packet = receive();
        while (!packet.slice(0, 4).equals(Tftp.numbered(Tftp.DATA, number))) packet = receive();
        return packet.length() - 4;
    }

    @Test
    void servesGrubsEntryScriptWithoutAFile() throws IOException {
        send(Tftp.withWords(Tftp.READ, List.of("/grub/grub.cfg", "octet")));
        String script = receive().toString();
        assertTrue(script.contains("source (http,127.0.0.1:" + service.httpPort() + ")/boot/"), script);
    }

    @Test
    void repeatsABlockUntilItIsAcknowledgedAndEndsWithAnEmptyOne() throws IOException {
        send(Tftp.withWords(Tftp.READ, List.of("/52-54-00-00-00-01/snponly.efi", "OCTET")));
        assertEquals(List.of(512, 512), List.of(sizeOfBlock(1), sizeOfBlock(1)));
        send(Tftp.numbered(Tftp.ACK, 1));
        assertEquals(512, sizeOfBlock(2));
        assertEquals(List.of(), hosts.events);
        send(Tftp.numbered(Tftp.ACK, 2));
        assertEquals(0, sizeOfBlock(3));
        assertEquals(List.of(FakeHosts.MAC + " LOADER_FETCHED"), hosts.events);
    }

    @Test
    void sizeProbeGetsOnlyKnownOptionsAndIsNoDownload() throws IOException {
        send(Tftp.withWords(
                Tftp.READ,
                List.of("52-54-00-00-00-01/snponly.efi", "octet", "tsize", "0", "blksize", "1468", "windowsize", "4")));
        assertEquals(Tftp.withWords(Tftp.OPTIONS_ACK, List.of("tsize", "1024", "blksize", "1024")), receive());
        assertEquals(List.of(), hosts.events);
    }

    @Test
    void firmwareThatAbortsItsSizeProbeAndAsksAgainDownloadsOnce() throws IOException {
        Files.write(dir.resolve("snponly.efi"), new byte[700]);
        send(Tftp.withWords(Tftp.READ, List.of("52-54-00-00-00-01/snponly.efi", "octet", "tsize", "0")));
        assertEquals(Tftp.withWords(Tftp.OPTIONS_ACK, List.of("tsize", "700")), receive());
        send(Tftp.error(8, "User aborted the transfer"));

        peer = service.tftpPort();
        send(Tftp.withWords(Tftp.READ, List.of("52-54-00-00-00-01/snponly.efi", "octet")));
        assertEquals(512, sizeOfBlock(1));
        send(Tftp.numbered(Tftp.ACK, 1));
        assertEquals(188, sizeOfBlock(2));
        send(Tftp.numbered(Tftp.ACK, 2));
        var traffic = Map.of(Traffic.TFTP_ABANDONED, 1L, Traffic.TFTP_SENT, 1L, Traffic.TFTP_BYTES, 700L);
        Waits.until("the counts", () -> hosts.traffic.equals(traffic));
        assertEquals(List.of(FakeHosts.MAC + " LOADER_FETCHED"), hosts.events);
    }

    @ParameterizedTest
    @CsvSource({"1468, 1400", "600, 600"})
    void blockSizeIsCappedAsConfiguredAndNeverRaised(String asked, String granted) throws IOException {
        peer = start(new BootSettings("127.0.0.1", 0, DhcpMode.OFF, null, dir, 0, 0, 1400, null), key)
                .tftpPort();
        send(Tftp.withWords(Tftp.READ, List.of("snponly.efi", "octet", "blksize", asked)));
        assertEquals(Tftp.withWords(Tftp.OPTIONS_ACK, List.of("blksize", granted)), receive());
    }

    @ParameterizedTest
    @ValueSource(strings = {"vmlinuz", "disk.raw.gz", "../snponly.efi", "cache/../snponly.efi", ""})
    void servesOnlyTheLoaders(String name) throws IOException {
        send(Tftp.withWords(Tftp.READ, List.of(name, "octet")));
        assertEquals(Tftp.error(1, "no such file"), receive());
    }

    @Test
    void refusesWrites() throws IOException {
        send(Tftp.withWords(Tftp.WRITE, List.of("snponly.efi", "octet")));
        assertEquals(Tftp.error(2, "read only"), receive());
        assertEquals(Map.of(Traffic.TFTP_REFUSED, 1L), hosts.traffic);
    }

    @Test
    void aClientThatTakesEverySlotKeepsNoOtherOut() throws IOException {
        var server = new InetSocketAddress(InetAddress.getLoopbackAddress(), peer);
        try (var slow = new DatagramSocket(0, InetAddress.getByName("127.0.0.2"))) {
            for (int i = 1; i <= TftpServer.MAX_TRANSFERS + 1; i++) {
                // Each request differs, or the server would take it for a repeat. The waits keep requests from piling
                // up and being lost.
                Buffer request = Tftp.withWords(Tftp.READ, List.of("snponly.efi", "octet", "try", "" + i));
                slow.send(new DatagramPacket(request.getBytes(), request.length(), server));
                long begun = i * 512L;
                if (i % 32 == 0)
                    Waits.until("begun", () -> hosts.traffic.getOrDefault(Traffic.TFTP_BYTES, 0L) == begun);
            }
            send(Tftp.withWords(Tftp.READ, List.of("snponly.efi", "octet")));

            assertEquals(512, sizeOfBlock(1));
            assertEquals(
                    Map.of(Traffic.TFTP_ABANDONED, 1L, Traffic.TFTP_BYTES, (TftpServer.MAX_TRANSFERS + 1) * 512L),
                    hosts.traffic);
        }
    }
}
