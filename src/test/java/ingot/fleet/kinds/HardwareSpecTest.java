package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.fleet.DesiredState;
import ingot.fleet.HardwareSpec;
import ingot.fleet.harness.Repo;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HardwareSpecTest {
    @Test
    void aHostsAttributesGoOverTheDefaultsAndThoseOverTheProfiles() {
        DesiredState state = Repo.small()
                .with("debian.yaml", profile("bios: {A: profile, B: profile, C: profile, D: profile}"))
                .with("fleet.yaml", fleet("hostDefaults: {bios: {B: fleet, C: fleet}}"))
                .with("n1.yaml", host(1, "bios: {C: host, D: null}"))
                .read();
        assertEquals(
                Map.of("A", "profile", "B", "fleet", "C", "host"),
                state.hosts().get("n1").needs().bios());
    }

    @Test
    void valuesKeepTheirText() {
        DesiredState state = Repo.small()
                .with(
                        "n1.yaml",
                        host(1, "bios: {A: Off, B: 010, C: 1.10, D: '', SMT Control: 'null', PasswordStatus: Locked}"))
                .read();
        assertEquals(
                Map.of("A", "Off", "B", "010", "C", "1.10", "D", "", "SMT Control", "null", "PasswordStatus", "Locked"),
                state.hosts().get("n1").needs().bios());
    }

    @ParameterizedTest
    @ValueSource(strings = {"SetupPassword", "IscsiDev1Con1ChapSecret", "AdminPwd"})
    void aPasswordIsRefusedWithoutBeingQuoted(String name) {
        DesiredState state = Repo.small()
                .with("n1.yaml", host(1, "bios:\n  " + name + ": hunter2"))
                .read();
        assertOneProblem(state, "n1.yaml:12", "bios." + name + " looks like a password");
        assertFalse(state.problems().toString().contains("hunter2"));
        assertHosts(state, Set.of("n2"), Set.of("n1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        bios: [A]                 | must be a mapping
        bios: {A: [1]}            | give one value
        bios: {A: "1\\n2"}        | must be one line
        bios: {SysPassword: abcd} | looks like a password
        requires: {memory: 64}    | unknown key 'memory'
        requires: {cpus: 0}       | a whole number from 1
        requires: {diskGiB: 1TB}  | a whole number from 1
        """)
    void aMistakeInAProfileIsNamedAndFreezesItsHosts(String line, String message) {
        DesiredState state = Repo.small().with("debian.yaml", profile(line)).read();
        assertOneProblem(state, "debian.yaml:9", message);
        assertHosts(state, Set.of(), Set.of("n1", "n2"));
    }

    @Test
    void aDiskSizeAloneAsksForOneDisk() {
        DesiredState state = Repo.small()
                .with("debian.yaml", profile("requires: {diskGiB: 400}"))
                .read();
        assertEquals(
                new HardwareSpec.Requires(0, 0, 1, 400),
                state.hosts().get("n1").needs().requires());
    }
}
