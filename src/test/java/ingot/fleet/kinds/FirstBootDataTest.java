package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.fleet.DesiredState;
import ingot.fleet.Interface;
import ingot.fleet.Mac;
import ingot.fleet.harness.Repo;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how a Host's interfaces and a Profile's Ignition config are read and checked. */
class FirstBootDataTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: {mtu: 9000}                                       | must be one of a port
            a: {mac: 525400000009, vlan: 3}                      | must be one of a port
            boot0: {vlan: 3}                                     | give it only mtu and addresses
            a: {mode: 802.3ad}                                   | has no members
            a: {members: [525400000009]}                         | has no mode
            a: {members: [525400000009], mode: lacp}             | write one of 802.3ad
            a: {members: [525400000009, 525400000009], mode: broadcast} | repeats the MAC
            a: {mac: 525400000001}                               | of the boot port
            a: {members: [525400000001], mode: broadcast}, boot0: {mtu: 9000} | is a member of 'a'
            boot0: {primary: true}                               | is not a VLAN
            a: {mac: 525400000009}, b: {vlan: 3, link: a, primary: true} | its link must be boot0
            a: {vlan: 3, primary: true}, b: {vlan: 4, primary: true} | repeats primary: true of 'a'
            a: {vlan: 4095}                                      | from 1 to 4094
            a: {link: boot0}                                     | has a link and no vlan
            a: {vlan: 3, link: bond0}                            | such as boot0
            a: {vlan: 3, link: a}                                | name a port or a bond
            a: {vlan: 3}, b: {vlan: 3}                           | repeats VLAN 3 on boot0 of 'a'
            a: {vlan: 3, mtu: 9000}                              | raise that of 'boot0'
            boot0: {addresses: [192.0.2.9]}                      | and its prefix length
            boot0: {addresses: [192.0.2.0/24]}                   | broadcast address
            boot0: {addresses: [192.0.2.9/24, 192.0.2.9/25]}     | repeats the address
            eth0: {mac: 525400000009}                            | the system gives out itself
            ../a: {vlan: 3}                                      | write a lower-case letter
            a: 3                                                 | must be a mapping
            """)
    void aBadInterfaceFreezesItsHost(String interfaces, String words) {
        DesiredState state = Repo.small()
                .with("n1.yaml", host(1, "interfaces: {" + interfaces + "}"))
                .read();
        assertOneProblem(state, "n1.yaml:11: spec.interfaces", words);
        assertHosts(state, Set.of("n2"), Set.of("n1"));
    }

    @Test
    void defaultsAreMergedByNameAndKey() {
        DesiredState state = Repo.small()
                .with(
                        "fleet.yaml",
                        fleet("hostDefaults: {interfaces: {bond0: {mode: 802.3ad, mtu: 9000}, san: {vlan: 7}}}"))
                .with(
                        "n1.yaml",
                        host(1, "interfaces: {bond0: {members: [525400000001]}, san: {addresses: [192.0.2.9/24]}}"))
                .with("n2.yaml", host(2, "interfaces: {bond0: null, san: null}"))
                .with("n3.yaml", host(3).replace("  profile: debian\n", ""))
                .with("n4.yaml", host(4))
                .read();
        assertOneProblem(state, "n4.yaml:", "bond0 has no members");
        var bond = new Interface.Bond("802.3ad", List.of(new Mac("52:54:00:00:00:01")));
        assertEquals(
                List.of(
                        new Interface("bond0", null, bond, null, 9000, List.of()),
                        new Interface(
                                "san",
                                null,
                                null,
                                new Interface.Vlan(7, "bond0", false),
                                null,
                                List.of("192.0.2.9/24"))),
                state.hosts().get("n1").interfaces());
        assertEquals(List.of(), state.hosts().get("n2").interfaces());
        assertEquals(List.of(), state.hosts().get("n3").interfaces());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a: {mac: 525400000002}", "boot0: {addresses: [192.0.2.9/24]}"})
    void noTwoHostsShareAPortOrAnAddress(String interfaces) {
        Repo repo = Repo.small()
                .with("n1.yaml", host(1, "interfaces: {" + interfaces + "}"))
                .with("n2.yaml", host(2, "address: 192.0.2.9"));
        assertHosts(repo.read(), Set.of(), Set.of("n1", "n2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            variant: flatcar                                   | transpile it
            {"variant": "fcos"}                                | transpile it
            `#cloud-config`                                    | name it in userData
            ``                                                 | is a JSON object
            {"passwd": hunter2}                                | not valid JSON
            {"ignition": {"version": "3.3.0"}} {}              | not valid JSON
            {"ignition": {"version": "3.3.0"}, "ignition": {}} | not valid JSON
            {"ignition": {"version": "2.3.0"}}                 | spec 3
            {"ignition": {"version": "3.3.0"}, "networkd": {}} | would ignore the key 'networkd'
            {"ignition": {"version": "3.3.0"}, "storage": []}  | must be a JSON object
            {"ignition": "{{nmae}}"}                           | unknown variable
            {{#rack}}{"ignition": {} }{{/rack}}                | spec 3
            """)
    void aBadIgnitionConfigFreezesItsUsers(String text, String words) {
        DesiredState state = new Repo()
                .with("n1.yaml", host(1))
                .with("debian.yaml", profile("ignition: a.bu.yaml"))
                .with("a.bu.yaml", text)
                .read();
        assertOneProblem(state, "a.bu.yaml:1: ", words);
        assertHosts(state, Set.of(), Set.of("n1"));
        assertFalse(state.problems().toString().contains("hunter2"));
    }

    @Test
    void aProfileHasOneKindOfFirstBootData() {
        Repo repo = Repo.small()
                .with("debian.yaml", profile("ignition: a.ign\nuserData: a.ign"))
                .with("a.ign", "{}");
        assertOneProblem(repo.read(), "debian.yaml:9: ", "either ignition or userData");
    }
}
