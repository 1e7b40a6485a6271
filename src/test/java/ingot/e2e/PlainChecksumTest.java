package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Profile;
import ingot.simulator.Rack;
import ingot.status.Phase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/**
 * Checks a fleet whose checksum file has a plain HTTP URL. Release 0.1.0 accepted that, so an upgraded fleet may have
 * one.
 */
@Tag("long")
class PlainChecksumTest extends Site {
    @Scenario
    void installedHostsAreFrozenAndKeepTheirLeases() throws IOException {
        bringUp(1).close();
        List<String> touches = touches(hosts());
        // ingot does not count 0.0.0.0 as a loopback address, yet a request to it would reach only this test's own
        // forge.
        String checksum = forge.url().replace("127.0.0.1", "0.0.0.0") + "/SHA256SUMS";
        String commit = repo.push(
                Rack.PROFILE_PATH,
                Rack.profileYaml(new Profile.Image(rack.image().url(), checksum)));

        InProcess daemon = start();
        awaitRevision(commit);

        assertEquals(Phase.INVALID, letPass().of(host(1)).phase());
        assertContains(pull().of(host(1)).message(), "plain HTTP");
        assertEquals(
                host(1).address(),
                daemon.provisioner()
                        .engine()
                        .bootHosts()
                        .byMac(host(1).machine().bootMac())
                        .address());

        repo.push(Rack.PROFILE_PATH, Rack.profileYaml(rack.image()));
        awaitPhase(Phase.READY, hosts());
        letPass(hosts());
        assertEquals(touches, touches(hosts()));
    }
}
