package ingot.boot.dhcp;

import static ingot.boot.harness.FakeHosts.MAC;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.boot.BootHost;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.boot.harness.FakeHosts;
import ingot.fleet.Architecture;
import ingot.fleet.BmcSpec;
import ingot.fleet.BootFallback;
import ingot.status.report.BootEvent;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the replies that ingot gives as the DHCP server. */
class LeaseResponderTest {
    private final FakeHosts hosts = new FakeHosts();
    private final LeaseResponder responder =
            new LeaseResponder(hosts, new DhcpInterface("192.0.2.9", 22), new BootOptions("192.0.2.9", FakeHosts.HTTP));

    private DhcpPacket answer(DhcpPacket request) {
        DhcpPacket reply = responder.answer(DhcpPacket.parse(request.bytes()));
        return reply == null ? null : DhcpPacket.parse(reply.bytes());
    }

    private static DhcpPacket discover() {
        return new DhcpPacket(DhcpPacket.DISCOVER, 7, MAC);
    }

    private static DhcpPacket pxe(String architectures) {
        return discover()
                .text(DhcpPacket.VENDOR_CLASS, "PXEClient:Arch")
                .option(DhcpPacket.ARCHITECTURE, HexFormat.of().parseHex(architectures));
    }

    private static DhcpPacket request(String address, String server) {
        return new DhcpPacket(DhcpPacket.REQUEST, 7, MAC)
                .addresses(DhcpPacket.REQUESTED_ADDRESS, List.of(address))
                .addresses(DhcpPacket.SERVER_ID, List.of(server));
    }

    @ParameterizedTest
    @CsvSource({
        "0000, '', 52-54-00-00-00-01/undionly.kpxe, DHCP_AS_BIOS",
        "'', '', 52-54-00-00-00-01/undionly.kpxe, DHCP_AS_BIOS",
        "0007, '', 52-54-00-00-00-01/snponly.efi, DHCP_AS_UEFI",
        "00630009, '', 52-54-00-00-00-01/snponly.efi, DHCP_AS_UEFI",
        "0007, iPXE, http://192.0.2.9:8081/boot/52-54-00-00-00-01/script.ipxe, DHCP_AS_UEFI",
        "0006, '', '', DHCP_AS_UNSUPPORTED",
        "000b, '', '', OTHER_ARCHITECTURE"
    })
    void choosesTheBootFile(String architectures, String userClass, String file, BootEvent event) {
        hosts.declare(true);
        assertEquals(
                file,
                answer(pxe(architectures).text(DhcpPacket.USER_CLASS, userClass))
                        .bootFile());
        assertEquals(List.of(MAC + " " + event), hosts.events);
    }

    @Test
    void httpBootGetsAUrlAndItsClassBackWhilePxeGetsNoClass() {
        hosts.declare(true);
        DhcpPacket offer = answer(pxe("0010").text(DhcpPacket.VENDOR_CLASS, "HTTPClient:Arch:00016:UNDI:003001"));
        assertEquals(
                List.of("192.0.2.101", "HTTPClient", "http://192.0.2.9:8081/boot/52-54-00-00-00-01/snponly.efi"),
                List.of(offer.address(Address.YOURS), offer.text(DhcpPacket.VENDOR_CLASS), offer.bootFile()));
        assertEquals("", answer(pxe("0007")).text(DhcpPacket.VENDOR_CLASS));
        assertEquals(
                "",
                answer(pxe("0013").text(DhcpPacket.VENDOR_CLASS, "HTTPClient")).bootFile());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0003000200040005000006000700080009", "0000020003000400050006000700080009"})
    void knowsAHostByItsMacWhateverItsUuid(String uuid) {
        hosts.declare(true);
        DhcpPacket offer =
                answer(pxe("0007").option(DhcpPacket.MACHINE_ID, HexFormat.of().parseHex(uuid)));
        assertEquals("52-54-00-00-00-01/snponly.efi", offer.bootFile());
        assertEquals(uuid, HexFormat.of().formatHex(offer.option(DhcpPacket.MACHINE_ID)));
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, '', false",
        "198.51.100.1, '', true",
        "198.51.100.1, 0101070504c0000200, false",
        "192.0.2.1, 0504c6336400, true",
        "192.0.2.1, 0504c633, false"
    })
    void notesARelayOnAnotherNetworkThanTheHosts(String relay, String information, boolean elsewhere) {
        hosts.declare(true);
        answer(pxe("0007")
                .address(Address.RELAY, relay)
                .option(DhcpPacket.RELAY_INFORMATION, HexFormat.of().parseHex(information)));
        assertEquals(elsewhere, hosts.events.contains(MAC + " RELAYED_FROM_ELSEWHERE"));
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, 192.0.2.101, 192.0.2.1:67",
        "0.0.0.0, 192.0.2.101, 192.0.2.101:68",
        "0.0.0.0, 0.0.0.0, 255.255.255.255:68"
    })
    void repliesToTheRelayElseToTheClientsAddressElseByBroadcast(String relay, String client, String destination) {
        hosts.declare(true);
        DhcpPacket reply = answer(request("192.0.2.101", "192.0.2.9")
                .address(Address.RELAY, relay)
                .address(Address.CLIENT, client));
        assertEquals(destination, DhcpServer.destination(reply, true).toString());
    }

    @Test
    void isSilentToStrangersButTellsOfTheirNetworkBoots() {
        assertNull(answer(discover()));
        assertNull(answer(request("192.0.2.7", "192.0.2.9")));
        assertNull(answer(pxe("0007")));
        assertEquals(List.of(MAC + " DHCP_AS_UEFI"), hosts.events);
    }

    @ParameterizedTest
    @CsvSource({
        "0000, 130101150101210101, undionly.kpxe",
        "0000, 150101180101210101, undionly.kpxe",
        "0000, eb03010000130101180101, script.ipxe",
        "0007, 150101240101, snponly.efi",
        "0007, 130101240101, script.ipxe",
        "0007, 13ff, snponly.efi"
    })
    void anIpxeThatCannotStartTheInstallerGetsOneThatCan(String architecture, String features, String file) {
        hosts.declare(true);
        DhcpPacket offer = answer(pxe(architecture)
                .text(DhcpPacket.USER_CLASS, "iPXE")
                .option(DhcpPacket.IPXE_FEATURES, HexFormat.of().parseHex(features)));
        assertEquals(file, offer.bootFile().replaceFirst(".*/", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "X86_64, 0007, shimx64.efi",
        "X86_64, 0000, undionly.kpxe",
        "AARCH64, 000b, shimaa64.efi",
        "AARCH64, 0007, ''"
    })
    void choosesASignedLoaderForTheDeclaredArchitecture(Architecture declared, String asked, String file) {
        var offer = new BootHost.InstallerOffer("a1", "70ce", false, true, List.of());
        hosts.declare(new BootHost("node-01", MAC, "192.0.2.101", null, offer, BootFallback.NONE, declared));
        assertEquals(file, answer(pxe(asked)).bootFile().replaceFirst(".*/", ""));
    }

    @Test
    void bmcGetsItsAddressAndNothingToBoot() {
        hosts.bmcLeases.put(MAC, new BmcSpec.Lease(MAC.text(), "192.0.2.11", FakeHosts.NETWORK));
        DhcpPacket offer = answer(pxe("0007"));
        assertEquals(
                List.of("192.0.2.11", List.of("255.255.255.0"), List.of("192.0.2.1"), "", ""),
                List.of(
                        offer.address(Address.YOURS),
                        offer.addresses(DhcpPacket.SUBNET_MASK),
                        offer.addresses(DhcpPacket.ROUTER),
                        offer.bootFile(),
                        offer.text(DhcpPacket.HOST_NAME)));
        assertEquals(DhcpPacket.ACK, answer(request("192.0.2.11", "192.0.2.9")).type());
        assertEquals(DhcpPacket.NAK, answer(request("192.0.2.12", "192.0.2.9")).type());
    }

    @Test
    void hostWithNothingToInstallGetsItsLeaseAndNoBootFile() {
        hosts.declare(false);
        DhcpPacket offer = answer(pxe("0007"));
        assertEquals(
                List.of("", "192.0.2.101", "node-01", "example.com"),
                List.of(
                        offer.bootFile(),
                        offer.address(Address.YOURS),
                        offer.text(DhcpPacket.HOST_NAME),
                        offer.text(DhcpPacket.DOMAIN)));
        assertEquals(
                List.of(List.of("255.255.255.0"), List.of("192.0.2.1"), List.of("192.0.2.2", "192.0.2.3")),
                Stream.of(DhcpPacket.SUBNET_MASK, DhcpPacket.ROUTER, DhcpPacket.DNS)
                        .map(offer::addresses)
                        .toList());
    }

    @Test
    void maskComesFromTheInterfaceWhereNoNetworkIsDeclared() {
        hosts.declare("192.0.2.101", null, null);
        assertEquals(List.of("255.255.252.0"), answer(discover()).addresses(DhcpPacket.SUBNET_MASK));
    }

    @Test
    void grantsOnlyTheDeclaredAddress() {
        hosts.declare(false);
        assertEquals(DhcpPacket.ACK, answer(request("192.0.2.101", "192.0.2.9")).type());
        assertEquals(
                DhcpPacket.ACK,
                answer(new DhcpPacket(DhcpPacket.REQUEST, 7, MAC).address(Address.CLIENT, "192.0.2.101"))
                        .type());
        assertEquals(DhcpPacket.NAK, answer(request("192.0.2.55", "192.0.2.9")).type());
        assertNull(answer(request("192.0.2.55", "192.0.2.10")));
    }

    @Test
    void keepsWhatARelayNeeds() {
        hosts.declare(true);
        DhcpPacket offer = answer(pxe("0007")
                .broadcast(true)
                .address(Address.RELAY, "192.0.2.1")
                .text(DhcpPacket.RELAY_INFORMATION, "port 4"));
        assertEquals(
                List.of(true, "192.0.2.1", "port 4"),
                List.of(offer.broadcast(), offer.address(Address.RELAY), offer.text(DhcpPacket.RELAY_INFORMATION)));
        assertFalse(answer(pxe("0007")).broadcast());
    }

    @Test
    void packetCutInsideItsHeaderOrAnOptionIsNotRead() {
        byte[] whole = discover().text(DhcpPacket.HOST_NAME, "node").bytes();
        List<Integer> read = IntStream.range(0, 249)
                .filter(length -> DhcpPacket.parse(Arrays.copyOf(whole, length)) != null)
                .boxed()
                .toList();
        assertEquals(List.of(243), read);
    }
}
