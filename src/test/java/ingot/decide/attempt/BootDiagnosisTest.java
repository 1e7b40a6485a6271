package ingot.decide.attempt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.harness.FakeHosts;
import ingot.decide.DaemonState;
import ingot.decide.Observed;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Milestone;
import ingot.status.report.BootEvent;
import ingot.status.report.BootSetup;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BootDiagnosisTest {
    @ParameterizedTest
    @CsvSource({
        "SERVER, '', NO_DHCP_REQUEST, 'was on, but no DHCP request came from 52:54:00:00:00:01'",
        "PROXY, '', NO_DHCP_REQUEST, a relay must send to it as well",
        "OFF, '', NO_DHCP_REQUEST, 'was on, but 52:54:00:00:00:01 did not ask for its boot script'",
        "SERVER, DHCP_AS_UEFI, LOADER_NOT_FETCHED, fetched no loader",
        "PROXY, DHCP_AS_UEFI, PROXY_OFFER_UNUSED, the machine's address must come from your DHCP server",
        "PROXY, DHCP_AS_BIOS, WRONG_BOOT_MODE, BIOS mode",
        "PROXY, DHCP_AS_UNSUPPORTED, UNSUPPORTED_FIRMWARE, neither BIOS nor 64-bit UEFI",
        "SERVER, DHCP_AS_UEFI RELAYED_FROM_ELSEWHERE, WRONG_NETWORK, contain 192.0.2.101",
        "SERVER, DHCP_AS_UEFI RELAYED_FROM_ELSEWHERE LOADER_FETCHED, KERNEL_NOT_FETCHED, no kernel",
        "OFF, LOADER_FETCHED, KERNEL_NOT_FETCHED, must give iPXE the URL of /boot.ipxe"
    })
    void saysOnlyWhatEachDhcpModeCanKnow(DaemonState.Dhcp dhcp, String seen, Reason reason, String words) {
        var sightings = Stream.of(BootEvent.values())
                .filter(each -> seen.contains(each.name()))
                .collect(Collectors.toSet());
        Finding finding = BootDiagnosis.overdue(
                FakeHosts.host("node-01", FakeHosts.MAC, FakeHosts.NETWORK),
                Milestone.INSTALLER_CALLED,
                new Observed.BootEvidence(sightings, null, true),
                new DaemonState(1, "", null, true, null, null, dhcp, BootSetup.NONE, null, null, file -> null),
                Duration.ofMinutes(15));
        assertEquals(reason, finding.reason());
        assertTrue(finding.message().contains(words), finding.message());
    }
}
