package ingot.fleet;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.document;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.decide.drift.InputDigests;
import ingot.fleet.BmcAddress.BootMethod;
import ingot.fleet.harness.Repo;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.UrlFormats;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BmcAddressTest {
    private static final String MAC = "52:54:00:00:00:01";

    @ParameterizedTest
    @CsvSource({
        "redfish, NETWORK",
        "idrac-redfish, NETWORK",
        "ilo5-redfish, NETWORK",
        "redfish-virtualmedia, VIRTUAL_MEDIA",
        "IDRAC-VirtualMedia, VIRTUAL_MEDIA",
        "ilo5-virtualmedia, VIRTUAL_MEDIA",
        "redfish-uefihttp, UEFI_HTTP"
    })
    void everyRedfishDriverNamesTheSameMachine(String driver, BootMethod method) {
        for (String transport : List.of("", "+https", "+http")) {
            BmcAddress address = UrlFormats.bmc(driver + transport + "://bmc/Systems/1/");
            assertEquals(
                    transport.equals("+http") ? "redfish+http://bmc:80/Systems/1" : "redfish://bmc:443/Systems/1",
                    address.toString());
            assertEquals(method, address.bootMethod());
            assertEquals(address, UrlFormats.bmc(address.written()));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, ipmi://192.0.2.1:623",
        "192.0.2.1:6230, ipmi://192.0.2.1:6230",
        "BMC.example.com:624, ipmi://bmc.example.com:624",
        "2001:DB8::1, ipmi://[2001:db8::1]:623",
        "[2001:db8::1]:624, ipmi://[2001:db8::1]:624",
        "ipmi://[2001:db8:0::1], ipmi://[2001:db8:0::1]:623",
        "idrac-redfish://[2001:db8::1]:8443, redfish://[2001:db8::1]:8443"
    })
    void readsBareHostsAndIpv6(String text, String identity) {
        assertEquals(identity, UrlFormats.bmc(text).toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "redfish:",
                "redfish:/a",
                "a/Systems/1",
                "root:hunter2",
                MAC,
                "ipmi+http://a",
                "idrac://a",
                "192.0.2",
                "10"
            })
    void refusesWhatIsNoAddress(String text) {
        assertThrows(InvalidValue.class, () -> UrlFormats.bmc(text));
    }

    private static DesiredState read(String networks, String... specs) {
        Repo repo = new Repo()
                .with(
                        "fleet.yaml",
                        Repo.fleet("hostDefaults: {bmc: {credentials: bmc}}\nnetworks: [" + networks + "]"));
        for (int n = 0; n < specs.length; n++) repo.with("n" + n + ".yaml", document("Host", "n" + n, specs[n]));
        return repo.read();
    }

    private static String leased(String address, String mac) {
        return "bmc: {address: \"" + address + "\", mac: " + mac + "}";
    }

    @Test
    void httpBootNeedsUefi() {
        String spec = "bmc: {address: \"redfish-uefihttp://a\"}\nbootMode: bios";
        assertOneProblem(read("", spec), "n0.yaml:6", "needs UEFI, but bootMode is bios");
    }

    @Test
    void systemsOfOneChassisShareTheirBmcsLease() {
        DesiredState state = read(
                "{cidr: 192.0.2.0/24, gateway: 192.0.2.1}",
                leased("redfish://192.0.2.5/Systems/1", MAC),
                leased("redfish://192.0.2.5/Systems/2", MAC));
        assertHosts(state, Set.of("n0", "n1"), Set.of());
        assertEquals(
                new BmcSpec.Lease(MAC, "192.0.2.5", new Network("192.0.2.0/24", "192.0.2.1", List.of(), null)),
                state.hosts().get("n1").bmc().lease());
    }

    @Test
    void aLeaseNeedsAnAddressInADeclaredNetwork() {
        assertOneProblem(read("{cidr: 192.0.2.0/24}", leased("bmc-1", MAC)), "n0.yaml:6", "needs an IPv4 address");
        assertOneProblem(read("", leased("192.0.2.5", MAC)), "n0.yaml:6", "no network is declared");
        assertOneProblem(read("{cidr: 192.0.2.0/30}", leased("192.0.2.5", MAC)), "n0.yaml:6", "in none of the Fleet's");
        assertOneProblem(read("{cidr: 192.0.2.0/24}", leased("192.0.2.255", MAC)), "n0.yaml:6", "broadcast");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bmc: {address: 192.0.2.6, mac: " + MAC + "}",
                "bmc: {address: \"192.0.2.5:624\", mac: 52:54:00:00:00:02}",
                "bmc: {address: other}\nbootMac: " + MAC,
                "bmc: {address: other}\naddress: 192.0.2.5",
                "bmc: {address: \"idrac-virtualmedia://192.0.2.5\"}"
            })
    void aClashFreezesBoth(String other) {
        assertHosts(read("{cidr: 192.0.2.0/24}", leased("192.0.2.5", MAC), other), Set.of(), Set.of("n0", "n1"));
    }

    @Test
    void readsTheSettingsOfAnIpmiBmc() {
        DesiredState state = read(
                "",
                "bmc: {address: a, ipmi: {cipherSuite: 3, commandGap: 500ms, stopBootTimer: false}}",
                "bmc: {address: b}");
        assertEquals(
                new BmcTuning(3, Duration.ofMillis(500), false, null, false),
                state.hosts().get("n0").bmc().tuning());
        assertEquals(BmcTuning.NONE, state.hosts().get("n1").bmc().tuning());
    }

    @ParameterizedTest
    @CsvSource({"cipherSuite: 0, write 17 or 3", "commandGap: 11s, up to 10s", "commandGap: 5, like 500ms"})
    void refusesIpmiSettingsThatCannotWork(String setting, String advice) {
        assertOneProblem(read("", "bmc: {address: a, ipmi: {" + setting + "}}"), "n0.yaml:6", advice);
    }

    @ParameterizedTest
    @CsvSource({
        "redfish://a:8443/redfish/v1/Systems/1, ipmi, ipmi://a:623",
        "'redfish://[2001:db8::1]', ipmi, 'ipmi://[2001:db8::1]:623'",
        "redfish://a, ipmi://B:6230, ipmi://b:6230",
        "ipmi://a:6230, ipmi, ipmi://a:6230",
        "ipmi://a, ipmi://b, ipmi://b:623"
    })
    void readsTheConsoleAndLeavesItOutOfTheDigests(String address, String console, String expected) {
        DesiredState with = read("", "bmc: {address: \"%s\", console: \"%s\"}".formatted(address, console));
        DesiredState without = read("", "bmc: {address: \"%s\"}".formatted(address));
        assertEquals(expected, String.valueOf(with.hosts().get("n0").bmc().console()));
        assertEquals(
                InputDigests.ofDocuments(without.hosts().get("n0"), without),
                InputDigests.ofDocuments(with.hosts().get("n0"), with));
    }

    @Test
    void hostDefaultsCanGiveTheConsole() {
        DesiredState state = new Repo()
                .with("fleet.yaml", Repo.fleet("hostDefaults: {bmc: {credentials: bmc, console: ipmi}}"))
                .with("n0.yaml", document("Host", "n0", "bmc: {address: \"redfish://a\"}"))
                .read();
        assertEquals(
                "ipmi://a:623", String.valueOf(state.hosts().get("n0").bmc().console()));
    }

    @ParameterizedTest
    @CsvSource({
        "none, write ipmi for the host of bmc.address",
        "redfish://a, or ipmi://HOST[:PORT]",
        "ipmi://, is not a console",
        "ipmi://a:70000, is not a console",
        "ipmi://a/sol, is not a console",
        "ipmi://root:hunter2@a, contains a login"
    })
    void refusesAConsoleThatIsNoIpmiAddress(String console, String advice) {
        DesiredState state = read("", "bmc: {address: \"redfish://a\", console: \"" + console + "\"}");
        assertOneProblem(state, "n0.yaml:6", advice);
        assertFalse(state.problems().toString().contains("hunter2"));
    }

    @Test
    void aCdTargetIsOneThatBmcsHave() {
        DesiredState state = read("", "bmc: {address: a, cdTarget: UsbCd}");
        assertEquals("UsbCd", state.hosts().get("n0").bmc().tuning().cdTarget());
        assertOneProblem(read("", "bmc: {address: a, cdTarget: cdrom}"), "n0.yaml:6", "write Cd, UsbCd");
    }

    @Test
    void spellingsOfOneIpv6AddressClash() {
        assertHosts(
                read(
                        "",
                        "bmc: {address: \"2001:db8::1\"}",
                        "bmc: {address: \"2001:0db8:0:0:0:0:0:01\"}",
                        "bmc: {address: \"2001:db8::10\"}"),
                Set.of("n2"),
                Set.of("n0", "n1"));
    }
}
