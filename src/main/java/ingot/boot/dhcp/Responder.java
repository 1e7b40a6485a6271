package ingot.boot.dhcp;

import ingot.boot.BootFile;
import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.fleet.BmcSpec;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.status.Sighting;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the answer to a DHCP request.
 *
 * @param link the server's own address on the hosts' network
 * @param tftpServer where firmware finds the loader
 */
record Responder(BootHosts hosts, Link link, String tftpServer, Function<Mac, String> scriptUrl) {
    private static final int LEASE_SECONDS = 24 * 60 * 60;

    @Nullable
    DhcpPacket answer(DhcpPacket request) {
        int type = request.type();
        if (!request.fromClient()) return null;
        if (type != DhcpPacket.DISCOVER && type != DhcpPacket.REQUEST && type != DhcpPacket.INFORM) return null;
        if (bootsFromNetwork(request)) {
            hosts.saw(
                    request.mac(),
                    loader(request) == BootFile.BIOS_LOADER ? Sighting.DHCP_AS_BIOS : Sighting.DHCP_AS_UEFI);
        }
        BootHost host = hosts.byMac(request.mac());
        if (host != null) return host.address() == null ? null : lease(request, host.address(), host.network(), host);
        BmcSpec.Lease bmc = hosts.bmcLease(request.mac());
        return bmc == null ? null : lease(request, bmc.address(), bmc.network(), null);
    }

    /** {@code host} is absent for a BMC, which gets no name and nothing to boot. */
    private @Nullable DhcpPacket lease(
            DhcpPacket request, String address, @Nullable Network network, @Nullable BootHost host) {
        int type = request.type();
        if (type == DhcpPacket.REQUEST) {
            List<String> chosen = request.addresses(DhcpPacket.SERVER_ID);
            if (!chosen.isEmpty() && !chosen.contains(link.address())) return null;
            List<String> requested = request.addresses(DhcpPacket.REQUESTED_ADDRESS);
            String wanted = requested.isEmpty() ? request.address(Address.CLIENT) : requested.get(0);
            // The client may have no usable address, so a relay must broadcast the refusal.
            if (!wanted.equals(address))
                return echo(request, reply(DhcpPacket.NAK, request).broadcast(true));
        }

        DhcpPacket reply = reply(type == DhcpPacket.DISCOVER ? DhcpPacket.OFFER : DhcpPacket.ACK, request);
        if (type != DhcpPacket.DISCOVER) reply.address(Address.CLIENT, request.address(Address.CLIENT));
        if (type != DhcpPacket.INFORM)
            reply.address(Address.YOURS, address).number(DhcpPacket.LEASE_TIME, LEASE_SECONDS);
        describeNetwork(network, reply);
        if (host != null) reply.text(DhcpPacket.HOST_NAME, host.name());
        if (host != null && host.armed() != null && bootsFromNetwork(request)) offerBootFile(request, reply);
        return echo(request, reply);
    }

    private DhcpPacket reply(int type, DhcpPacket request) {
        return new DhcpPacket(type, request.xid(), request.mac())
                .broadcast(request.broadcast())
                .address(Address.RELAY, request.address(Address.RELAY))
                .addresses(DhcpPacket.SERVER_ID, List.of(link.address()));
    }

    /** Comes last, because relays look for their option at the end (RFC 3046). */
    private static DhcpPacket echo(DhcpPacket request, DhcpPacket reply) {
        return reply.option(DhcpPacket.CLIENT_ID, request.option(DhcpPacket.CLIENT_ID))
                .option(DhcpPacket.RELAY_INFORMATION, request.option(DhcpPacket.RELAY_INFORMATION));
    }

    private void describeNetwork(@Nullable Network network, DhcpPacket reply) {
        int prefixLength = network == null ? link.prefixLength() : network.prefixLength();
        reply.number(DhcpPacket.SUBNET_MASK, (int) (-1L << (32 - prefixLength)));
        if (network == null) return;
        if (network.gateway() != null) reply.addresses(DhcpPacket.ROUTER, List.of(network.gateway()));
        if (network.domain() != null) reply.text(DhcpPacket.DOMAIN, network.domain());
        reply.addresses(DhcpPacket.DNS, network.dns());
    }

    /** Doesn't echo the PXEClient class: firmware would take that for a proxy offer and ask again on port 4011. */
    private void offerBootFile(DhcpPacket request, DhcpPacket reply) {
        BootFile loader = loader(request);
        if (loader == null) return;
        // Given the loader again, iPXE would load itself for ever.
        reply.address(Address.NEXT_SERVER, tftpServer)
                .bootFile(isIpxe(request) ? scriptUrl.apply(request.mac()) : loader.pathFor(request.mac()));
    }

    private static boolean bootsFromNetwork(DhcpPacket request) {
        return request.text(DhcpPacket.VENDOR_CLASS).startsWith("PXEClient") || isIpxe(request);
    }

    private static boolean isIpxe(DhcpPacket request) {
        return request.text(DhcpPacket.USER_CLASS).contains("iPXE");
    }

    /** Absent for an architecture that the installer doesn't run on. Old boot ROMs name none. */
    private static @Nullable BootFile loader(DhcpPacket request) {
        ByteBuffer architectures = ByteBuffer.wrap(request.option(DhcpPacket.ARCHITECTURE));
        if (!architectures.hasRemaining()) return BootFile.BIOS_LOADER;
        while (architectures.remaining() >= 2) {
            short architecture = architectures.getShort();
            if (architecture == 0) return BootFile.BIOS_LOADER;
            if (architecture == 7 || architecture == 9) return BootFile.UEFI_LOADER;
        }
        return null;
    }
}
