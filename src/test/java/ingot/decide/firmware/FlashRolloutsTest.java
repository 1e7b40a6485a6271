package ingot.decide.firmware;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.FirmwareSpec.Part;
import ingot.fleet.harness.Repo;
import ingot.status.host.Flash;
import ingot.status.host.Flash.Step;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which host tries a file first. n1 is a control-plane host, and n2 and n3 are workers. */
class FlashRolloutsTest {
    private static final Flash.Plan PLAN = new Flash.Plan(Part.BIOS, "bmc", "R750", "1.0", "2.0", Repo.SHA256, true);
    private static final DesiredState DESIRED = Repo.small()
            .with("n1.yaml", Repo.host(1, "cluster: prod\nrole: control-plane\naddress: 192.0.2.1"))
            .with("n2.yaml", Repo.host(2, "cluster: prod"))
            .with("n3.yaml", Repo.host(3, "cluster: prod"))
            .with("fleet.yaml", Repo.fleet("networks: [{cidr: 192.0.2.0/24}]"))
            .with(
                    "prod.yaml",
                    Repo.document("Cluster", "prod", "kubeadm: {version: 1.34.3, endpoint: api.example.com}"))
            .read();

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a worker goes before the control plane,           DUE DUE DUE,      DUE OFFERED DUE
            a control plane that was offered gives way,       OFFERED DUE DUE,  DUE OFFERED DUE
            a control plane that has begun goes on,           STOPPING DUE DUE, STOPPING DUE DUE
            a control plane goes if no other host needs it,   DUE,              OFFERED
            a control plane keeps its offer while it is alone, OFFERED,         OFFERED
            a worker keeps its offer,                         DUE DUE OFFERED,  DUE DUE OFFERED
            the others follow a host on which it has worked,  DUE ENDED DUE,    OFFERED ENDED OFFERED
            """)
    void choosesTheHostThatTriesAFile(String situation, String before, String after) {
        SortedMap<String, HostRecord> records = new TreeMap<>();
        for (Step step : steps(before)) {
            HostDraft draft = HostRecord.NEW.edit();
            draft.flash(Flash.due(PLAN).at(step));
            records.put("n" + (records.size() + 1), draft.build());
        }
        FlashRollouts.decide(DESIRED, records).changes().forEach((name, change) -> {
            HostDraft draft = records.get(name).edit();
            change.accept(draft);
            records.put(name, draft.build());
        });
        assertEquals(
                steps(after),
                records.values().stream()
                        .map(record -> record.flashes().get(0).step())
                        .toList(),
                situation);
    }

    @ParameterizedTest
    @CsvSource({"BIOS, true", "BMC, false"})
    void aBmcThatServesSeveralHostsIsNotFlashedItself(Part part, boolean offered) {
        String host = "bmc: {address: 'redfish://bmc.example.com/redfish/v1/Systems/%d', credentials: bmc}";
        DesiredState chassis = Repo.small()
                .with("n1.yaml", Repo.document("Host", "n1", host.formatted(1)))
                .with("n2.yaml", Repo.document("Host", "n2", host.formatted(2)))
                .read();
        HostDraft draft = HostRecord.NEW.edit();
        draft.flash(Flash.due(new Flash.Plan(part, "bmc", "R750", "1.0", "2.0", Repo.SHA256, true)));

        FlashRollouts.Outcome outcome = FlashRollouts.decide(chassis, new TreeMap<>(Map.of("n1", draft.build())));

        assertEquals(
                List.of(offered, !offered),
                List.of(outcome.changes().containsKey("n1"), outcome.waits().containsKey("n1")),
                chassis.problems()::toString);
    }

    private static List<Step> steps(String words) {
        return Stream.of(words.split(" ", -1)).map(Step::valueOf).toList();
    }
}
