package ingot.boot.dhcp;

import ingot.boot.BootCatalog;
import ingot.boot.BootHost;
import ingot.boot.BootSettings;
import ingot.boot.Platform;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.boot.http.BootUrls;
import ingot.fleet.BootFallback;

/** Tells a host what to boot.
 *
 * @param address this machine's, for TFTP, whose replies come from new ports and so get through no NAT
 * @param http where the rest comes from
 */
record BootOffer(String address, BootSettings.Advertised http) {
    BootOffer(String address, int httpPort) {
        this(address, new BootSettings.Advertised(address, httpPort));
    }

    /** False, with the reply untouched, if there is nothing for it. */
    boolean addTo(DhcpPacket reply, BootHost host, BootClient client) {
        Platform platform = client.platform();
        if (platform == null || (host.armed() == null && host.fallback() == BootFallback.NONE)) return false;
        reply.address(Address.NEXT_SERVER, address);
        // Given the loader again, iPXE would load itself for ever.
        if (client.ipxe()) reply.bootFile(BootUrls.script(http, host.mac()));
        else if (client.http()) reply.bootFile(BootUrls.loader(http, platform, host.mac()));
        else reply.bootFile(BootCatalog.loader(platform).pathFor(host.mac()));
        // HTTP boot ignores an offer without its class. PXE would take one with it for a proxy's, and go to port 4011.
        if (client.http()) reply.text(DhcpPacket.VENDOR_CLASS, client.vendorClass());
        return true;
    }
}
