package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Architecture;
import ingot.fleet.Host;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the tables of HPC tools, and that no table loses a MAC or an address unnoticed. */
class NodeTablesTest {
    private static final String OMNIA = """
            FUNCTIONAL_GROUP_NAME,GROUP_NAME,SERVICE_TAG,PARENT_SERVICE_TAG,HOSTNAME,ADMIN_MAC,ADMIN_IP,BMC_MAC,BMC_IP
            slurm_node_aarch64,grp1,TAG0001,TAG0009,n1,00:00:5e:00:53:01,192.0.2.11,00:00:5e:00:53:a1,198.51.100.11
            slurm_node_x86_64,grp1,TAG0002,TAG0009,n2,00:00:5e:00:53:02,192.0.2.12,,198.51.100.12
            """;

    private static Imported withBmcNetwork(String text) {
        return Imported.of(Map.of("in", Imported.file(text)), Map.of(), "198.51.100.0/24");
    }

    @Test
    void readsOmnia() {
        // Omnia keeps its netmasks in another file, so the Fleet has to declare the networks.
        String fleet = """
                {apiVersion: ingot/v1, kind: Fleet, metadata: {name: f},
                 spec: {networks: [{cidr: 192.0.2.0/24}, {cidr: 198.51.100.0/24}]}}
                """;
        Imported imported = Imported.of(Map.of("in", Imported.file(OMNIA)), Map.of("f.yaml", fleet), "198.51.100.0/24");
        Host host = imported.host("n1");
        assertEquals(
                List.of("00:00:5e:00:53:01", "192.0.2.11", "TAG0001", "198.51.100.11", Architecture.AARCH64),
                List.of(
                        host.bootMac().text(),
                        host.address(),
                        host.systemSerial(),
                        host.bmc().lease().address(),
                        host.architecture()));
        assertEquals(Architecture.X86_64, imported.host("n2").architecture());
        assertTrue(imported.complete(), imported.remarks());
    }

    @Test
    void aBmcsMacThatIsNotCarriedOverNeedsAttention() {
        Imported imported = Imported.of(OMNIA).says("n1: the BMC's MAC", "--bmc-network");
        assertNull(imported.host("n1").bmc().lease());
        assertFalse(imported.complete());
    }

    @Test
    void readsCrayCsmAndPausesForItsBond() {
        Imported imported = withBmcNetwork("""
                Xname,Role,Subrole,BMC MAC,Bootstrap MAC,Bond0 MAC0,Bond0 MAC1
                x1c0s1b0n0,Management,Worker,00:00:5e:00:53:a1,00:00:5e:00:53:01,00:00:5E:00:53:01,00:00:5e:00:53:02
                """).says("a bond", "in: the column 'Bond0 MAC1';");
        Host host = imported.host("x1c0s1b0n0");
        assertEquals(
                List.of("00:00:5e:00:53:01", "00:00:5e:00:53:a1", Host.State.PAUSED),
                List.of(host.bootMac().text(), host.bmc().lease().mac(), host.state()));
    }

    @Test
    void readsTheOlderHeadingsOfCrayCsm() {
        Imported imported = withBmcNetwork("""
                NCN xname,NCN Role,NCN Subrole,BMC MAC,BMC Switch Port,NMN MAC,NMN Switch Port
                x1c0s1b0n0,Management,Worker,00:00:5e:00:53:a1,x1u1-p1,00:00:5e:00:53:01,x1u2-p1
                """);
        assertEquals("00:00:5e:00:53:01", imported.host("x1c0s1b0n0").bootMac().text());
        assertTrue(imported.complete(), imported.remarks());
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({
        "Secondary MAC address, 00:00:5e:00:53:02, false",
        "IB_IP, unassigned, false",
        "storageMac, unassigned, false",
        "hwaddr, unassigned, false",
        "eth3, 0000.5e00.5302, false",
        "'', 00-00-5E-00-53-02, false",
        "Storage, 203.0.113.5/24, false",
        "Storage, 203.0.113.5 203.0.113.6, false",
        "Storage, 2001:db8::5, false",
        "Gateway, 192.0.2.254, false",
        "DNS, 192.0.2.53, false",
        "IB_IP, n/a, true",
        "Copy, 00-00-5E-00-53-01, true",
        "Machine type, big, true",
        "Shipped, 12:30:00, true"
    })
    void aColumnOfMacsOrAddressesIsNeverDroppedQuietly(String heading, String cell, boolean complete) {
        Imported imported = Imported.of(
                "name,bmc,%s,mac,ip\nn1,198.51.100.1,%s,00:00:5e:00:53:01,192.0.2.1\n".formatted(heading, cell));
        assertEquals(complete, imported.complete(), imported.remarks());
        assertEquals("00:00:5e:00:53:01", imported.host("n1").bootMac().text());
    }

    @ParameterizedTest
    @ValueSource(strings = {"BMC_MAC", "MAC (BMC)", "MAC address iLO", "iDRAC9 MAC", "IPMI NIC MAC", "Mgmt MAC"})
    void theBmcsMacIsNotTheBootMac(String heading) {
        Host host = withBmcNetwork("name,%s\nn1,00:00:5e:00:53:a1\n".formatted(heading))
                .host("n1");
        assertNull(host.bootMac());
        assertEquals("00:00:5e:00:53:a1", host.bmc().lease().mac());
    }

    @Test
    void aMacThatTheTableAlsoGivesForABmcIsNotTheBootMac() {
        Imported imported = withBmcNetwork("name,mac,bmc mac\nn1,00:00:5e:00:53:a1,00-00-5E-00-53-A1\n")
                .says("n1: bootMac is a BMC's MAC");
        assertNull(imported.host("n1").bootMac());
    }

    @ParameterizedTest
    @CsvSource({
        "Xname, x1c0s1b0n0, true",
        "Admin IP, 192.0.2.2, false",
        "Primary IP4, 192.0.2.2, false",
        "Admin MAC, 00:00:5e:00:53:02, false",
        "Bootstrap MAC, 00:00:5e:00:53:02, false",
        "BMC NIC MAC, 00:00:5e:00:53:02, false",
        "iLO5 IP, 198.51.100.2, false",
        "cf_bmc, 198.51.100.2, false"
    })
    void aRareHeadingYieldsToACommonOne(String heading, String cell, boolean complete) {
        String table = "name,bmc,mac,ip,bmc mac%s\nn1,198.51.100.1,00:00:5e:00:53:01,192.0.2.1,00:00:5e:00:53:a1%s\n";
        Imported imported = withBmcNetwork(table.formatted("," + heading, "," + cell));
        assertEquals(
                withBmcNetwork(table.formatted("", "")).result().files(),
                imported.result().files());
        assertEquals(!complete, imported.remarks().contains("addresses that were not used"), imported.remarks());
    }
}
