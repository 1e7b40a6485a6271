package ingot.boot.dhcp;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.Platform;
import ingot.boot.dhcp.DhcpPacket.Address;
import org.jspecify.annotations.Nullable;

/**
 * Tells hosts what to boot while another server leases their addresses. A proxy never offers, confirms or refuses an
 * address.
 */
record ProxyResponder(BootHosts hosts, BootOptions offer) {
    /** The value of PXE's discovery control option that means "load the named file, and look for no boot server". */
    private static final byte[] LOAD_AT_ONCE = {6, 1, 8, (byte) 255};

    /**
     * Returns the reply to a message on port 67, or null to stay silent. Only a DISCOVER gets a reply, since a REQUEST
     * on that port is meant for the server that leases.
     */
    @Nullable
    DhcpPacket answer(DhcpPacket request) {
        if (request.type() != DhcpPacket.DISCOVER) return null;
        DhcpPacket reply = reply(DhcpPacket.OFFER, request);
        // A relay must broadcast the offer, which contains no client address to send it to.
        return reply == null ? null : reply.broadcast(true);
    }

    /**
     * Returns the reply to a message on port 4011, or null to stay silent. Firmware asks there once it has its address.
     */
    @Nullable
    DhcpPacket confirm(DhcpPacket request) {
        if (request.type() != DhcpPacket.REQUEST && request.type() != DhcpPacket.INFORM) return null;
        DhcpPacket reply = reply(DhcpPacket.ACK, request);
        return reply == null ? null : reply.address(Address.CLIENT, request.address(Address.CLIENT));
    }

    private @Nullable DhcpPacket reply(int type, DhcpPacket request) {
        BootClient client = BootClient.of(request);
        if (client == null || !request.fromClient()) return null;
        BootHost host = client.hostOf(request, hosts, offer.address());
        hosts.saw(request.mac(), client.event(host));
        DhcpPacket reply = request.reply(type, offer.address());
        if (host == null || !offer.addTo(reply, host, client)) return null;
        reply.text(DhcpPacket.VENDOR_CLASS, client.vendorClass());
        // Some UEFI firmware ignores an offer that has this option.
        if (client.platform() == Platform.X86_64_BIOS) reply.option(DhcpPacket.VENDOR_OPTIONS, LOAD_AT_ONCE);
        return reply.echo(request);
    }
}
