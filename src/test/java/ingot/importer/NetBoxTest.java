package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Host;
import ingot.secrets.Credentials;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetBoxTest {
    private static String page(int count, int n) {
        return """
                {"count":%d,"next":null,"results":[{"id":1,"name":"a%d","device_type":{"model":"1U"},
                "platform":{"name":"Debian"},"serial":"S%2$d","rack":{"name":"Rack 1"},"status":{"value":"active"},
                "primary_ip4":{"address":"192.0.2.1%2$d/24"},"primary_ip6":null,
                "oob_ip":{"address":"198.51.100.1%2$d/24"},
                "custom_fields":{"pxe_mac":"00:00:5e:00:53:0%2$d","bmc_user":"root","bmc_password":"hunter2"}}]}
                """.formatted(count, n);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name,Rack,IP Address,OOB IP\na1,r1,192.0.2.11/24,198.51.100.11/24\n",
                "Name,IP Address,IPv4 Address,OOB IP\na1,192.0.2.11/24,192.0.2.11/24,198.51.100.11\n",
                "name,rack,primary_ip4,cf_bmc_ip\na1,r1 (hall 2),192.0.2.11/24,198.51.100.11/24\nswitch,r1,,\n"
            })
    void readsAnExport(String text) {
        Imported imported = Imported.of(text);
        Host host = imported.host("a1");
        assertEquals(
                List.of("198.51.100.11", "192.0.2.11", "192.0.2.0/24"),
                List.of(
                        host.bmc().address().host(),
                        host.address(),
                        host.network().cidr()));
        assertTrue(imported.complete(), imported.remarks());
    }

    @Test
    void takesTheIpv4AddressOfADeviceThatHasBoth() {
        Imported imported = Imported.of(
                        "Name,IP Address,IPv4 Address,OOB IP\na1,2001:db8::11/64,192.0.2.11/24,2001:db8:1::11/64\n")
                .says("in1: the column 'IP Address';");
        assertEquals("192.0.2.11", imported.host("a1").address());
        assertEquals("2001:db8:1::11", imported.host("a1").bmc().address().host());
        assertFalse(imported.complete());
    }

    @ParameterizedTest
    @CsvSource({"Active, ADOPTED", "Staged, ADOPTED", "Offline, ADOPTED", "Aktiv, ADOPTED", "Planned, ACTIVE"})
    void aDeviceThatMayBeInUseIsAdopted(String status, Host.State state) {
        assertEquals(
                state,
                Imported.of("Name,Status,OOB IP\na1,%s,198.51.100.11/24\n".formatted(status))
                        .host("a1")
                        .state());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Name,Status,Site,IP Address;a1,Active,s,192.0.2.11/24 | add the column OOB IP",
                "Name,Device,Enabled,MAC Address;idrac,a1,True,00:00:5e:00:53:a1 | lists ports",
                "Name,IP Address,IPv4 Address,OOB IP;a1,192.0.2.1,192.0.2.2,198.51.100.1 | could each be the address"
            })
    void anExportThatIsOfNoUseIsRefusedWithItsCause(String lines, String cause) {
        assertEquals(
                Map.of(),
                Imported.of(lines.replace(';', '\n')).says(cause).result().files());
    }

    @Test
    void readsTheApi() {
        Imported imported = Imported.of(page(2, 1), page(2, 2));
        Host host = imported.host("a2");
        assertEquals(
                List.of("198.51.100.12", "192.0.2.12", "00:00:5e:00:53:02", "S2", "Rack-1", Host.State.ADOPTED),
                List.of(
                        host.bmc().address().host(),
                        host.address(),
                        host.bootMac().text(),
                        host.systemSerial(),
                        host.rack(),
                        host.state()));
        assertEquals(
                new Credentials("root", Imported.PASSWORD),
                imported.result().logins().get("a2-bmc"));
        assertTrue(imported.complete(), imported.remarks());
    }

    @Test
    void aMissingPageAndAnUnusedAddressNeedAttention() {
        assertFalse(Imported.of(page(2, 1)).says("only 1 of NetBox's 2 devices").complete());
        assertFalse(
                Imported.of(page(1, 1).replace("\"pxe_mac\"", "\"fabric\":{\"address\":\"203.0.113.1/24\"},\"mac\""))
                        .says("the column 'fabric';")
                        .complete());
    }
}
