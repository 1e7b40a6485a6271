package ingot.fleet.kinds;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.harness.DecisionScene;
import ingot.fleet.Architecture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the fields that say how a host's installer is started. */
class InstallerArgsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                      | [console=ttyS1,115200]            | console=ttyS1,115200
            []                      | ["console=ttyS1,115200n8", quiet] | console=ttyS1,115200n8 quiet
            []                      | [a=1, 8250.nr_uarts=4]            | a=1 8250.nr_uarts=4
            [nomodeset, console=a]  | [console=b, console=c]            | nomodeset console=b console=c
            [nomodeset]             | []                                | nomodeset
            """)
    void aHostsArgumentsFollowAndReplaceItsProfiles(String profile, String host, String arguments) {
        var scene = new DecisionScene().says("installerArgs: " + host);
        scene.profile = "installerArgs: " + profile;
        assertEquals(arguments, String.join(" ", scene.host().installerArgs()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            installerArgs: ["quiet nomodeset"]    | as an item of its own
            installerArgs: ["a=${next-server}"]   | as an item of its own
            installerArgs: ["a=';halt"]           | as an item of its own
            installerArgs: ["a\\nboot"]           | as an item of its own
            installerArgs: [ingot.server=x]       | ingot sets that itself
            installerArgs: [initrd=x]             | ingot sets that itself
            installerArgs: quiet                  | must be a list
            architecture: ppc64le                 | write x86_64 or aarch64
            architecture: aarch64, bootMode: bios | boots only by UEFI
            """)
    void refusesWithTheCause(String fields, String cause) {
        var problem = new DecisionScene().says(fields).desired().invalidHosts().get("node");
        assertTrue(problem.message().contains(cause), problem.message());
    }

    @Test
    void refusesMoreThanACommandLineTakes() {
        var scene = new DecisionScene().says("installerArgs: [" + "nomodeset, ".repeat(60) + "]");
        assertTrue(scene.desired().invalidHosts().get("node").message().contains("more than 512 characters"));
    }

    @ParameterizedTest
    @CsvSource({"aarch64, AARCH64", "arm64, AARCH64", "x86_64, X86_64", "AMD64, X86_64"})
    void readsAnArchitectureUnderItsUsualNames(String name, Architecture architecture) {
        assertEquals(
                architecture,
                new DecisionScene().says("architecture: " + name).host().architecture());
    }
}
