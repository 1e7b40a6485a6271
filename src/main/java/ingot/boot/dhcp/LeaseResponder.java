package ingot.boot.dhcp;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.dhcp.DhcpPacket.Address;
import ingot.fleet.BmcSpec;
import ingot.fleet.Ipv4;
import ingot.fleet.Network;
import ingot.status.report.BootEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers DHCP requests as the server that leases the addresses.
 *
 * @param link the server's own address on the hosts' network
 */
record LeaseResponder(BootHosts hosts, DhcpInterface link, BootOptions offer) {
    private static final int LEASE_SECONDS = 24 * 60 * 60;

    @Nullable
    DhcpPacket answer(DhcpPacket request) {
        int type = request.type();
        if (!request.fromClient()) return null;
        if (type != DhcpPacket.DISCOVER && type != DhcpPacket.REQUEST && type != DhcpPacket.INFORM) return null;
        BootClient client = BootClient.of(request);
        BootHost host = client == null ? hosts.byMac(request.mac()) : client.hostOf(request, hosts, link.address());
        if (client != null) hosts.saw(request.mac(), client.event(host));
        if (client != null && host != null && relayedFromElsewhere(request, host))
            hosts.saw(request.mac(), BootEvent.RELAYED_FROM_ELSEWHERE);
        // The address is lent for the inspection. The machine's own system must not keep it.
        if (host != null && host.unknown() && client == null) return null;
        if (host != null) return host.address() == null ? null : lease(request, host.address(), host.network(), host);
        BmcSpec.Lease bmc = hosts.bmcLease(request.mac());
        return bmc == null ? null : lease(request, bmc.address(), bmc.network(), null);
    }

    /**
     * Returns the reply that grants or refuses the address, or null if the client has chosen another server.
     *
     * @param host null for a BMC, which gets no name and nothing to boot
     */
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
                return request.reply(DhcpPacket.NAK, link.address())
                        .broadcast(true)
                        .echo(request);
        }

        DhcpPacket reply =
                request.reply(type == DhcpPacket.DISCOVER ? DhcpPacket.OFFER : DhcpPacket.ACK, link.address());
        if (type != DhcpPacket.DISCOVER) reply.address(Address.CLIENT, request.address(Address.CLIENT));
        if (type != DhcpPacket.INFORM)
            reply.address(Address.YOURS, address).number(DhcpPacket.LEASE_TIME, LEASE_SECONDS);
        describeNetwork(network, reply);
        if (host != null) reply.text(DhcpPacket.HOST_NAME, host.name());
        BootClient client = BootClient.of(request);
        if (host != null && client != null) offer.addTo(reply, host, client);
        return reply.echo(request);
    }

    private void describeNetwork(@Nullable Network network, DhcpPacket reply) {
        int prefixLength = network == null ? link.prefixLength() : network.prefixLength();
        reply.number(DhcpPacket.SUBNET_MASK, mask(prefixLength));
        if (network == null) return;
        if (network.gateway() != null) reply.addresses(DhcpPacket.ROUTER, List.of(network.gateway()));
        if (network.domain() != null) reply.text(DhcpPacket.DOMAIN, network.domain());
        reply.addresses(DhcpPacket.DNS, network.dns());
    }

    private static int mask(int prefixLength) {
        return (int) (-1L << (32 - prefixLength));
    }

    /**
     * Returns whether the request came through a relay outside the host's network. The result only helps a diagnosis
     * and refuses no lease: where one VLAN carries two networks, a relay names just the first.
     */
    private static boolean relayedFromElsewhere(DhcpPacket request, BootHost host) {
        String relay = request.relayedFrom();
        if (relay == null || host.address() == null || host.network() == null) return false;
        long differing = Ipv4.number(relay) ^ Ipv4.number(host.address());
        return (differing & mask(host.network().prefixLength())) != 0;
    }
}
