package ingot.boot.dhcp;

import static ingot.boot.harness.FakeHosts.MAC;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.boot.BootHost;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.boot.harness.FakeHosts;
import ingot.fleet.Architecture;
import ingot.fleet.BmcSpec;
import ingot.fleet.BootFallback;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the replies that ingot gives as a DHCP proxy. */
class ProxyResponderTest {
    private static final String FOLDER = "52-54-00-00-00-01/";
    private static final String URL = "http://192.0.2.9:8081/boot/" + FOLDER;

    private final FakeHosts hosts = new FakeHosts().declare(true);
    private final ProxyResponder proxy = new ProxyResponder(hosts, new BootOptions("192.0.2.9", FakeHosts.HTTP));

    private static DhcpPacket firmware(int type, String client, int architecture) {
        return new DhcpPacket(type, 7, MAC)
                .text(DhcpPacket.VENDOR_CLASS, client + ":Arch")
                .option(DhcpPacket.ARCHITECTURE, new byte[] {0, (byte) architecture});
    }

    private static DhcpPacket uefi(int type) {
        return firmware(type, "PXEClient", 7);
    }

    @Test
    void offersBootDataAndNoAddress() {
        hosts.declare(null, null, FakeHosts.INSTALLER);
        DhcpPacket offer = proxy.answer(uefi(DhcpPacket.DISCOVER).text(DhcpPacket.MACHINE_ID, "\0sixteen bytes..."));
        assertEquals(
                List.of(DhcpPacket.OFFER, "0.0.0.0", 0, List.of("192.0.2.9"), "192.0.2.9", "\0sixteen bytes..."),
                List.of(
                        offer.type(),
                        offer.address(Address.YOURS),
                        offer.option(DhcpPacket.LEASE_TIME).length,
                        offer.addresses(DhcpPacket.SERVER_ID),
                        offer.address(Address.NEXT_SERVER),
                        offer.text(DhcpPacket.MACHINE_ID)));
    }

    @ParameterizedTest
    @CsvSource({
        "PXEClient, 0, '', " + FOLDER + "undionly.kpxe, 060108ff",
        "PXEClient, 7, '', " + FOLDER + "snponly.efi, ''",
        "PXEClient, 7, iPXE, " + URL + "script.ipxe, ''",
        "HTTPClient, 16, '', " + URL + "snponly.efi, ''"
    })
    void echoesTheClassAndTellsOnlyBiosToSkipDiscovery(
            String client, int architecture, String userClass, String file, String vendorOptions) {
        DhcpPacket offer = proxy.answer(
                firmware(DhcpPacket.DISCOVER, client, architecture).text(DhcpPacket.USER_CLASS, userClass));
        assertEquals(
                List.of(client, file, vendorOptions),
                List.of(
                        offer.text(DhcpPacket.VENDOR_CLASS),
                        offer.bootFile(),
                        HexFormat.of().formatHex(offer.option(DhcpPacket.VENDOR_OPTIONS))));
    }

    @Test
    void answersARequestOnlyOnTheProxyPort() {
        DhcpPacket request = uefi(DhcpPacket.REQUEST).address(Address.CLIENT, "192.0.2.55");
        assertNull(proxy.answer(request));
        DhcpPacket ack = proxy.confirm(request);
        assertEquals(
                List.of(DhcpPacket.ACK, "192.0.2.9", FOLDER + "snponly.efi"),
                List.of(ack.type(), ack.address(Address.NEXT_SERVER), ack.bootFile()));
    }

    @Test
    void isSilentToAllButTheFirmwareOfAHostThatIsOfferedTheInstaller() {
        assertNull(proxy.answer(new DhcpPacket(DhcpPacket.DISCOVER, 7, MAC)));
        assertNull(proxy.answer(firmware(DhcpPacket.DISCOVER, "PXEClient", 11)));
        hosts.declare(false);
        assertNull(proxy.answer(uefi(DhcpPacket.DISCOVER)));
        assertNull(proxy.confirm(uefi(DhcpPacket.REQUEST)));

        var noHosts = new FakeHosts();
        noHosts.bmcLeases.put(MAC, new BmcSpec.Lease(MAC.text(), "192.0.2.11", FakeHosts.NETWORK));
        assertNull(new ProxyResponder(noHosts, proxy.offer()).answer(uefi(DhcpPacket.DISCOVER)));
    }

    @Test
    void offersTheLoaderToAHostThatNeedsIpxeToReachItsDisk() {
        hosts.declare(new BootHost("node-01", MAC, null, null, null, BootFallback.SANBOOT, Architecture.X86_64));
        assertEquals(
                FOLDER + "snponly.efi", proxy.answer(uefi(DhcpPacket.DISCOVER)).bootFile());
    }

    @Test
    void hasARelayBroadcastTheOffer() {
        DhcpPacket offer = proxy.answer(uefi(DhcpPacket.DISCOVER)
                .address(Address.RELAY, "198.51.100.1")
                .text(DhcpPacket.RELAY_INFORMATION, "port 4"));
        assertEquals(
                List.of(true, "198.51.100.1", "port 4"),
                List.of(offer.broadcast(), offer.address(Address.RELAY), offer.text(DhcpPacket.RELAY_INFORMATION)));
    }
}
