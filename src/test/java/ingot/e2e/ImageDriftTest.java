package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.Profile;
import ingot.simulator.Placeholders;
import ingot.simulator.Rack;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Checks what happens when the image behind a profile's URL is replaced. */
@Tag("long")
class ImageDriftTest extends Site {
    @Scenario
    void anotherImageAtTheSameUrlIsReportedAndInstalledOnlyWhenAsked() throws IOException {
        build(1);
        Path file = Path.of(URI.create(rack.image().url()));
        Path sums = Files.writeString(
                file.resolveSibling("SHA256SUMS"), rack.image().checksum());
        pushRack();
        repo.push(
                Rack.PROFILE_PATH,
                Rack.profileYaml(
                        new Profile.Image(rack.image().url(), sums.toUri().toString())));
        InProcess first = start();
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).of(host(1)).conditions());

        // A daemon without a cache checks the image at once, so the test need not wait for the next periodic check.
        first.close();
        deleteDataDirectory();
        String next = Placeholders.writeImage(file, "next").checksum();
        Files.writeString(sums, next);
        start();
        var drifted = awaitEach(
                        hosts(), "to show drift", record -> !record.conditions().isEmpty())
                .of(host(1));
        assertEquals(Phase.READY, drifted.phase());
        assertEquals(
                List.of(Reason.IMAGE_CHANGED),
                drifted.conditions().stream().map(Condition::reason).toList());
        letPass();
        assertInstalled(1, hosts());

        pushHosts(hosts(), "reinstall: 1");
        awaitEach(
                hosts(),
                "to run the next image",
                record -> record.phase() == Phase.READY
                        && next.equals(record.install().image())
                        && record.conditions().isEmpty());
    }
}
