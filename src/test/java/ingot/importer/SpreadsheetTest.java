package ingot.importer;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.fleet.Host;
import ingot.fleet.Network;
import ingot.fleet.source.SourceFiles;
import ingot.secrets.Credentials;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetTest {
    private static final String HEADINGS = "name,bmc_ip,mac,serial,bmc_username,bmc_password\n";
    private static final String PLAIN = HEADINGS + "n1,192.0.2.1,52:54:00:00:00:01,0123,root,\"hunter2,;\"\n";
    private static final String RACKER =
            "Primary MAC address, BMC MAC address, Secondary MAC address, Node Type, Comments\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFRack 7;;\r\n;;\r\nHostname;IPMI Address;PXE MAC;Service Tag;User;Password\r\n\r\nN1;192.0.2.1;52-54-00-00-00-01;0123;root;\"hunter2,;\"\r\n;;;;;\r\nTotal: 1\r\n",
                "\tMAC ADDRESS\tSERVER\tRack\tBMC\tS/N\tBMC user\tBMC pass\n\t5254.0000.0001\tn1\u00a0\t\t192.0.2.1\t0123\troot\thunter2,;",
                "sep=,\nname, bmc, boot mac, mac, sn, login, pwd,\nn1, ipmi://192.0.2.1, 525400000001, n/a, 0123, root, \"hunter2,;\",\n"
            })
    void otherSpellingsGiveTheSameHost(String text) {
        Import.Result expected = Imported.of(PLAIN).result();
        assertEquals("0123", Imported.of(text).host("n1").systemSerial());
        for (var file : List.of(
                Imported.file(text), SourceFiles.of(("\uFEFF" + text.replace("\uFEFF", "")).getBytes(UTF_16LE)))) {
            Import.Result result =
                    Imported.of(Map.of("in", file), Map.of(), null).result();
            assertEquals(expected.files(), result.files());
            assertEquals(Map.of("n1-bmc", new Credentials("root", "hunter2,;")), result.logins());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "name,iDRAC IP,iLO IP/n1,a,b | in1:1: the columns 'iDRAC IP' and 'iLO IP' could each be the bmc address",
                "name,bmc,password//n1,a,x,hunter2 | in1:3: the row has more cells",
                "name,bmc,password/n1,a,x/n2,b,\"hunter2 | in1:3: the quotes don't pair up",
                "name,bmc,password/n1,a,\"hunter2/n2,b,x\" | in1:2: the password runs over several lines",
                "name,bmc,mac/n1,a,5.254E+11 | n1: bootMac was rounded",
                "name,bmc,ip/n1,a,hunter2 | n1: address is not valid; write an IPv4",
                "name,mac/n1,52:54:00:00:00:01/n2,52:54:00:00:00:02 | n1, n2: bmc.address is missing",
                "name,bmc/n1,a/n2,a | n1: the BMC ipmi://a:623 is also used by n2",
                "name,bmc/n!,a | in1:2: the host has a name that is not a DNS name",
                "n1,192.0.2.1,hunter2 | in1: the file has no row of headings",
                "name,bmc | in1: there are headings, but no rows"
            })
    void namesTheCause(String lines, String remark) {
        assertFalse(Imported.of(lines.replace('/', '\n'))
                .says(remark)
                .result()
                .remarks()
                .complete());
    }

    @Test
    void readsEksAnywhere() {
        Imported imported = Imported.of("""
                hostname,bmc_ip,bmc_username,bmc_password,mac,ip_address,netmask,gateway,nameservers,labels,disk
                w1,198.51.100.1,root,hunter2,00:00:00:00:00:01,192.0.2.10,255.255.255.0,192.0.2.1,192.0.2.2|192.0.2.3,type=cp,/dev/sda
                """);
        Host host = imported.says("in1: the column 'labels'").host("w1");
        assertEquals(new Network("192.0.2.0/24", "192.0.2.1", List.of("192.0.2.2", "192.0.2.3"), null), host.network());
        assertEquals("/dev/sda", host.rootDisk().deviceName());
    }

    @Test
    void rackersBmcsGetAddressesAndKeepThem() {
        String one = "00:00:5e:00:53:01, 00:00:5e:00:53:a1, , red, \n";
        String two = "00:00:5e:00:53:02, 00:00:5e:00:53:a2, , red, \n";
        Imported.of(RACKER + one).says("node-00005e005301: bmc.address is missing", "--bmc-network");

        Imported first = Imported.of(Map.of("in", Imported.file(RACKER + one)), Map.of(), "192.0.2.0/24");
        assertEquals("192.0.2.10", first.host("node-00005e005301").bmc().lease().address());
        Imported second = Imported.of(
                Map.of("in", Imported.file(RACKER + two + one)), first.result().files(), "192.0.2.0/24");
        assertEquals(first.host("node-00005e005301"), second.host("node-00005e005301"));
        assertEquals(
                "192.0.2.11", second.host("node-00005e005302").bmc().lease().address());

        Imported.of(Map.of("in", Imported.file(RACKER + one + two)), Map.of(), "192.0.2.254/24")
                .says("node-00005e005302: bmc.address is missing, since --bmc-network has no address left");
    }

    @Test
    void aSecondRackGetsOtherAddressesThoughTheFirstIsNotValidYet() {
        String one = "00:00:5e:00:53:01, 00:00:5e:00:53:a1, , red, \n";
        String two = "00:00:5e:00:53:02, 00:00:5e:00:53:a2, , red, \n";
        Map<String, String> files =
                new HashMap<>(Imported.of(Map.of("in", Imported.file(RACKER + one)), Map.of(), "192.0.2.0/24")
                        .result()
                        .files());
        files.remove("fleet.yaml");
        Imported second = Imported.of(Map.of("in", Imported.file(RACKER + two)), files, "192.0.2.0/24");
        assertEquals(List.of(), second.result().harm());
        assertEquals(
                "192.0.2.11", second.host("node-00005e005302").bmc().lease().address());
    }

    @Test
    void aRowIsCommentedOutWhateverItsFirstColumnUnlessThatNumbersIt() {
        Imported imported = Imported.of("note,name,bmc\n#1,n1,192.0.2.1\n#spare,n2,192.0.2.2\n");
        assertEquals(
                Set.of("n1"),
                imported.says("in1:3: a row that is commented out")
                        .state()
                        .hosts()
                        .keySet());
    }

    @Test
    void numbersThatASpreadsheetRespeltAreReadOrNamed() {
        Imported imported = Imported.of(
                        "name,bmc,user,password,ip,prefix\nn1,192.0.2.1,root,1.23E+11,198.51.100.5,24.0\n")
                .says("n1: the password looks like a number");
        assertEquals("198.51.100.0/24", imported.host("n1").network().cidr());
    }

    @Test
    void theFleetsDefaultsNeitherInstallNorSwitchOff() {
        String fleet =
                "{apiVersion: ingot/v1, kind: Fleet, metadata: {name: f}, spec: {hostDefaults: {profile: os, power: off}}}";
        Host host = Imported.of(Map.of("in", Imported.file(PLAIN)), Map.of("f.yaml", fleet), null)
                .host("n1");
        assertNull(host.profile());
        assertEquals(Host.PowerWish.UNMANAGED, host.power());
    }
}
