package ingot.boot.firstboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import ingot.fleet.Host;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Checks the network files and the Ignition config that are rendered for a host. */
class RenderingTest {
    private static final String NETWORKD = "/etc/systemd/network/10-ingot-";
    private static final String KEYFILE = "/etc/NetworkManager/system-connections/ingot-";

    static String decoded(JsonNode url) {
        return new String(Base64.getDecoder().decode(url.asText().replace("data:;base64,", "")), UTF_8);
    }

    @Test
    void aHostWithoutInterfacesGetsTheBootPortAlone() throws IOException {
        String port = """
                version: 2
                ethernets:
                  boot0:
                    match:
                      macaddress: "52:54:00:00:00:01"
                    set-name: boot0
                """;
        assertEquals(
                port + "    dhcp4: true\n    dhcp-identifier: mac\n",
                NetworkConfig.of(DeclaredHosts.of("").host()));
        assertEquals(
                port + """
                addresses: ["192.0.2.101/24"]
                routes:
                  - to: 0.0.0.0/0
                    via: "192.0.2.1"
                nameservers:
                  addresses: ["192.0.2.2", "192.0.2.3"]
                  search: ["example.com"]
                """.indent(4),
                NetworkConfig.of(DeclaredHosts.of(DeclaredHosts.ADDRESS).host()));
    }

    @Test
    void theBondWithTheBootPortTakesItsMacAndAddress() throws IOException {
        List<NetworkDevice> links = NetworkDevice.of(DeclaredHosts.of(DeclaredHosts.INTERFACES + DeclaredHosts.ADDRESS)
                .host());
        Map<String, String> networkd = Networkd.files(links);
        assertEquals("""
                [NetDev]
                Name=bond0
                MTUBytes=9000
                Kind=bond
                MACAddress=52:54:00:00:00:01

                [Bond]
                Mode=802.3ad
                MIIMonitorSec=100ms
                """, networkd.get(NETWORKD + "bond0.netdev"));
        assertEquals("""
                [Match]
                Name=bond0

                [Link]
                MTUBytes=9000

                [Network]
                VLAN=no
                Address=192.0.2.101/24
                Address=192.0.2.102/24
                DNS=192.0.2.2
                DNS=192.0.2.3
                Gateway=192.0.2.1
                Domains=example.com
                """, networkd.get(NETWORKD + "bond0.network"));
        assertTrue(networkd.get(NETWORKD + "boot0.network").contains("\nBond=bond0\n"));

        Map<String, String> keyfiles = Keyfiles.files(links);
        assertTrue(keyfiles.get(KEYFILE + "boot0.nmconnection")
                .endsWith("master=bond0\nslave-type=bond\n\n[ethernet]\nmtu=9000\nmac-address=52:54:00:00:00:01\n"));
        String bond = keyfiles.get(KEYFILE + "bond0.nmconnection");
        assertTrue(bond.contains("address1=192.0.2.101/24\naddress2=192.0.2.102/24\ngateway=192.0.2.1\n"), bond);
        String parent = keyfiles.get(KEYFILE + "no.nmconnection").replaceAll("(?s).*\nparent=(\\S+).*", "$1");
        assertTrue(bond.contains("\nuuid=" + parent + "\n"), parent);
    }

    @Test
    void ignitionGetsOursWithTheProfilesAsItsChild() throws IOException {
        JsonNode config = new ObjectMapper().readTree(DeclaredHosts.of("").ignition());
        assertTrue(decoded(config.at("/ignition/config/merge/0/source")).contains("data:,n1,%20installed"));
        assertEquals(
                "[{\"name\":\"core\",\"sshAuthorizedKeys\":[\"ssh-ed25519 AAAA a\"]}]",
                config.at("/passwd/users").toString());
        Map<String, Integer> modes = new HashMap<>();
        config.at("/storage/files")
                .forEach(file ->
                        modes.put(file.get("path").asText(), file.get("mode").asInt()));
        assertEquals(
                Map.of(
                        "/etc/hostname",
                        0644,
                        "/etc/ingot/call-home",
                        0600,
                        NETWORKD + "boot0.network",
                        0644,
                        KEYFILE + "boot0.nmconnection",
                        0600),
                modes);
        assertEquals("n1\n", decoded(config.at("/storage/files/0/contents/source")));
        assertTrue(config.at("/systemd/units/0/enabled").asBoolean());
        assertTrue(config.at("/systemd/units/0/contents").asText().contains("/bin/sh /etc/ingot/call-home call\n"));
    }

    @Test
    void aPrimaryVlanTakesTheAddressFromTheBootPort() throws IOException {
        Host host = DeclaredHosts.of("interfaces: {prod: {vlan: 100, primary: true}}\n" + DeclaredHosts.ADDRESS)
                .host();
        assertEquals(
                List.of("boot0 [] null false", "prod [192.0.2.101/24] 192.0.2.1 false"),
                NetworkDevice.of(host).stream()
                        .map(link -> link.name() + " " + link.addresses() + " " + link.gateway() + " " + link.dhcp())
                        .toList());
    }
}
