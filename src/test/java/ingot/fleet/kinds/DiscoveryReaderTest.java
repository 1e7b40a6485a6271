package ingot.fleet.kinds;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.drift.InputDigests;
import ingot.fleet.BmcSpec;
import ingot.fleet.DesiredState;
import ingot.fleet.Discovery;
import ingot.fleet.Host;
import ingot.fleet.harness.Repo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the Fleet's {@code discovery} and its networks' pools. */
class DiscoveryReaderTest {
    private static DesiredState read(String spec) {
        return Repo.small().with("fleet.yaml", Repo.fleet(spec)).read();
    }

    private static String ranges(String ranges) {
        return "discovery: {bmcs: [" + ranges + "]}";
    }

    @ParameterizedTest
    @CsvSource({
        "198.51.100.0/22, 198.51.100.1-198.51.103.254",
        "198.51.100.7/32, 198.51.100.7",
        "198.51.100.7, 198.51.100.7",
        "198.51.100.7 - 198.51.100.9, 198.51.100.7-198.51.100.9"
    })
    void aRangeIsANetworkAnAddressOrTwo(String typed, String meant) {
        Discovery discovery =
                read(ranges("{range: " + typed + ", credentials: factory}")).discovery();
        assertEquals(meant, discovery.bmcs().get(0).range().toString());
    }

    @Test
    void aRangeInheritsNoTls() {
        DesiredState desired = read("hostDefaults: {bmc: {tls: {insecure: true}}}\n"
                + ranges("{range: 198.51.100.0/24, credentials: factory, port: 8443}"));
        BmcSpec bmc = desired.discovery().bmcs().get(0).at("198.51.100.5");

        assertEquals("redfish://198.51.100.5:8443", bmc.address().written());
        assertEquals(new BmcSpec.Trust.SystemStore(), bmc.tls());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            discovery: {bmcs: [{range: 10.0.0.0/8, credentials: f}]}                     | the limit is 4096
            discovery: {bmcs: [{range: 10.0.0.9-10.0.0.1, credentials: f}]}              | ends before it begins
            discovery: {bmcs: [{range: 10.0.0.1-9, credentials: f}]}                     | write a range like
            discovery: {bmcs: [{range: 10.0.0.1/24, credentials: f}]}                    | write 10.0.0.0/24
            discovery: {bmcs: [{range: 10.0.0.1}]}                                       | credentials
            discovery: {bmcs: [{range: 10.0.0.1, credentials: f, scheme: https}]}        | no scheme of a BMC
            discovery: {bmcs: [{range: 10.0.0.1, credentials: f, port: 70000}]}          | above 65535
            discovery: {bmcs: [{range: 10.0.0.0/24, credentials: f}, {range: 10.0.0.7, credentials: g}]} | overlaps
            networks: [{cidr: 192.0.2.0/24, pool: 192.0.2.200-192.0.3.9}]                | not among the host addresses
            """)
    void aMistakeIsNamedAndScansNothing(String spec, String words) {
        DesiredState desired = read(spec);

        Repo.assertOneProblem(desired, "fleet.yaml:", words);
        assertEquals(Discovery.NONE.freeze(), desired.discovery());
    }

    @Test
    void aHostWithoutABootMacKeepsItsVlanOnThePortThatIsFound() {
        String yaml = Repo.host(1, "interfaces: {boot0: {mtu: 9000}, data: {vlan: 7}}");
        Host declared = Repo.small()
                .with("n1.yaml", yaml)
                .read()
                .hosts()
                .values()
                .iterator()
                .next();
        DesiredState without =
                Repo.small().with("n1.yaml", yaml.replace("bootMac", "#")).read();
        Host learning = without.hosts().get(declared.name());

        assertEquals(2, declared.interfaces().size());
        assertEquals(
                declared.interfaces(), learning.bootingFrom(declared.bootMac()).interfaces());
        assertEquals(
                InputDigests.ofInstall(declared, without.profileOf(declared)),
                InputDigests.ofInstall(learning, without.profileOf(declared)));
    }
}
