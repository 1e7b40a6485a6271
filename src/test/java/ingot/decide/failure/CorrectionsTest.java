package ingot.decide.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Excluded;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the corrections that are made outside the Host's own document. */
class CorrectionsTest {
    private static final String FLEET = """
            {apiVersion: ingot/v1, kind: Fleet, metadata: {name: f},
             spec: {networks: [{cidr: 192.0.2.0/24, dns: [192.0.2.53]}]}}
            ---
            {apiVersion: ingot/v1, kind: Profile, metadata: {name: os},
             spec: {image: {url: "http://images.test/big.raw", checksum: "sha256:%s"}}}
            ---
            {apiVersion: ingot/v1, kind: Cluster, metadata: {name: k},
             spec: {kubeadm: {version: "1.34.3", endpoint: "api.test:6443", config: kubeadm.yaml}}}
            ---
            {apiVersion: ingot/v1, kind: Host, metadata: {name: n1},
             spec: {bmc: {address: "ipmi://198.51.100.1", credentials: bmc}, bootMac: "00:00:5e:00:53:01",
                    address: 192.0.2.1, profile: os, cluster: k, role: control-plane}}
            """.formatted("ab".repeat(32));
    private static final String KUBEADM = """
            apiVersion: kubeadm.k8s.io/v1beta4
            kind: ClusterConfiguration
            networking: {podSubnet: 10.244.0.0/16}
            """;

    private static DesiredState edited(Reason fault, String from, String to) {
        String exclusion = DecisionFiles.exclusion("n1", null, fault, "Failed.", Instant.EPOCH);
        SortedMap<String, SourceFile> files = new TreeMap<>();
        Map.of("fleet.yaml", FLEET, "kubeadm.yaml", KUBEADM, "exclusions/n1.yaml", exclusion)
                .forEach((path, text) ->
                        files.put(path, SourceFiles.of(text.replace(from, to).getBytes(UTF_8))));
        DesiredState desired = FleetReader.read(files);
        assertNotNull(desired.hosts().get("n1"), desired.problems()::toString);
        return desired;
    }

    @ParameterizedTest
    @CsvSource({
        "WRITE_FAILED, big.raw, small.raw, image",
        "WRITE_FAILED, abab, cdcd, image",
        "KUBEADM_FAILED, 10.244, 10.245, kubeadm.config",
        "API_NAME_NOT_RESOLVED, 2.53, 2.54, dns"
    })
    void onlyAChangeToTheCauseReadmits(Reason fault, String from, String to, String field) {
        HostDraft draft = HostRecord.NEW.edit();
        Map<String, String> suspects = Corrections.suspects(fault, edited(fault, "", ""), "n1");
        draft.excluded = new Excluded("id", true, null, fault, "Failed.", Instant.EPOCH, "", suspects);

        assertNull(Corrections.of(edited(fault, "53:01", "53:02"), "n1", draft.build()));
        Corrections.Correction correction = Corrections.of(edited(fault, from, to), "n1", draft.build());
        assertNotNull(correction);
        assertEquals(List.of(field), correction.fields());
    }
}
