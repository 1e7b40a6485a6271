package ingot.boot.dhcp;

import ingot.boot.BootCatalog;
import ingot.boot.BootHost;
import ingot.boot.BootSettings;
import ingot.boot.Platform;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.boot.http.BootUrls;
import ingot.fleet.BootFallback;

/**
 * Adds to a DHCP reply what the host should boot.
 *
 * @param address this machine's own address, for TFTP. TFTP replies come from new ports, and so can't pass a NAT
 * @param http where the host fetches everything else
 */
record BootOptions(String address, BootSettings.Advertised http) {

    /**
     * Adds the boot file to the reply. Returns false, and leaves the reply unchanged, if this client has nothing to
     * boot.
     */
    boolean addTo(DhcpPacket reply, BootHost host, BootClient client) {
        Platform platform = client.platform();
        if (platform == null || platform.architecture != host.architecture()) return false;
        if (host.installer() == null && host.fallback() == BootFallback.NONE) return false;
        reply.address(Address.NEXT_SERVER, address);
        // iPXE gets the script. If it were given the loader again, it would load itself for ever.
        if (client.ipxe()) reply.bootFile(BootUrls.script(http, host.mac()));
        else if (client.http()) reply.bootFile(BootUrls.loader(http, platform, host));
        else reply.bootFile(BootCatalog.loader(platform, host).pathFor(host.mac()));
        // HTTP boot ignores an offer without its vendor class. PXE firmware must not get the class, or it would take
        // the offer for a proxy's and ask again on port 4011.
        if (client.http()) reply.text(DhcpPacket.VENDOR_CLASS, client.vendorClass());
        return true;
    }
}
