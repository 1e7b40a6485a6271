package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.harness.FakeHosts;
import ingot.fleet.Network;
import ingot.fleet.Profile;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Checks the files that are rendered for cloud-init. */
class FirstBootDataTest {
    private static Map<String, String> files(Network network, String template) {
        var image = new Profile.Image("file:///disk.raw", "sha256:00");
        return FirstBootData.files(
                FakeHosts.write(FakeHosts.host("007", FakeHosts.MAC, network), "a1", image, template),
                new Endpoint("192.0.2.9", 8081, "pin"));
    }

    private static Object yaml(String text) {
        return new Yaml().load(text);
    }

    @Test
    void namesAndKeysStayText() {
        assertEquals(
                Map.of(
                        "instance-id",
                        "ingot-a1",
                        "local-hostname",
                        "007",
                        "public-keys",
                        List.of("ssh-ed25519 AAAA \"zoë\": #1")),
                yaml(files(null, null).get("meta-data")));
    }

    @Test
    void addressIsStaticWhereTheNetworkIsKnown() {
        assertEquals(yaml("""
                {version: 2, ethernets: {boot0: {match: {macaddress: '52:54:00:00:00:01'}, set-name: boot0, addresses: [192.0.2.101/24],
                  routes: [{to: 0.0.0.0/0, via: 192.0.2.1}], nameservers: {addresses: [192.0.2.2, 192.0.2.3], search: [example.com]}}}}
                """), yaml(files(FakeHosts.NETWORK, null).get("network-config")));
        assertEquals(
                yaml(
                        "{version: 2, ethernets: {boot0: {match: {macaddress: '52:54:00:00:00:01'}, set-name: boot0, dhcp4: true, dhcp-identifier: mac}}}"),
                yaml(files(null, null).get("network-config")));
    }

    @Test
    void templateIsOnePartWhateverItContains() {
        String[] parts = files(null, "#!/bin/sh\n--ingot-part--\necho {{name}} é\n")
                .get("user-data")
                .split("\n--ingot-part(--)?\n", -1);
        assertEquals(5, parts.length);
        assertEquals(
                "#!/bin/sh\n--ingot-part--\necho 007 é\n",
                new String(Base64.getMimeDecoder().decode(parts[2].split("\n\n", 2)[1]), UTF_8));
    }
}
