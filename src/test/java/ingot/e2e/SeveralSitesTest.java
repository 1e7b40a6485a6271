package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Flags;
import ingot.e2e.harness.FleetRepo;
import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Patience;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.status.Phase;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Checks several sites in one repository. Each site has its own daemon, rack and key, and the sites' hosts have the
 * same names.
 */
@Tag("long")
class SeveralSitesTest extends Site {
    private static final String SHARED = "shared/os.yaml";

    private record Place(String folder, Rack rack, InProcess daemon) {}

    private final List<Place> places = new ArrayList<>();

    @AfterEach
    void closePlaces() {
        for (Place place : places) {
            place.daemon().close();
            place.rack().close();
        }
    }

    private Place open(String path, String include) throws IOException {
        Path home = dir.resolve("place-" + places.size());
        Rack own = Rack.start(home.resolve("rack"), RackPlan.of(3).withProtocols(Protocol.IPMI));
        Map<String, String> files = new TreeMap<>();
        own.repository("include: [" + include + "]", "powerCheckEvery: 500ms", "timeouts: {bmc: 2m}")
                .forEach((name, text) -> files.put(path + "/" + name, text));
        files.remove(path + "/" + Rack.PROFILE_PATH);
        repo.push(files);
        var ownFlags = new Flags(home, own);
        ownFlags.repo = flags.repo;
        ownFlags.statusBranch = flags.statusBranch;
        ownFlags.path = path;
        var place = new Place(path + "/", own, start(ownFlags.settings()));
        places.add(place);
        return place;
    }

    private void begin(@Nullable String statusBranch) throws IOException {
        build(RackPlan.of(1).withProtocols(Protocol.IPMI));
        flags.statusBranch = statusBranch;
        repo.push(SHARED, Rack.profileYaml(rack.image()));
    }

    private Checkout awaitAt(Place place, String what, Predicate<Checkout> condition) {
        folder = place.folder();
        return awaitStatus(what + " in " + folder, condition);
    }

    private void awaitAll(Phase phase) {
        places.forEach(place -> awaitAt(place, "all to be " + phase, status -> status.count(phase) == 3));
    }

    private void awaitAllAt(String revision) {
        for (Place place : places)
            awaitAt(place, revision, status -> status.fleet().observedRevision().equals(revision));
    }

    /** Waits until each daemon has fetched a few times. */
    private void letAllPass() {
        awaitPolls(6 * places.size());
    }

    private void awaitAgreement() {
        for (Place place : places) {
            awaitAt(place, "the daemon's records", status -> {
                Map<String, HostRecord> pushed = new TreeMap<>();
                status.names().forEach(name -> pushed.put(name, status.of(name)));
                return pushed.equals(place.daemon().view().hosts());
            });
        }
    }

    private void convergeAndStayQuiet(@Nullable String statusBranch) throws IOException {
        begin(statusBranch);
        // The forge delays the first three pushes until all have arrived, so at least two of them lose the race.
        var arrived = new CountDownLatch(3);
        forge.duringPush = () -> {
            arrived.countDown();
            Patience.until("three pushes", () -> arrived.getCount() == 0);
        };
        for (String name : List.of("a", "b", "c")) open("sites/" + name, "../../shared");
        awaitAll(Phase.READY);
        awaitAgreement();
        for (Place place : places) {
            String log = String.join("\n", place.daemon().log());
            assertFalse(log.contains("GitUnreachable") || log.contains("StatusNotWritable"), log);
            folder = place.folder();
            assertEquals(1, pull().epoch());
            assertEquals(List.of(), pull().fleet().problems());
            assertInstalled(1, place.rack().hosts());
        }

        letAllPass();
        List<Place> others = places.subList(1, 3);
        List<?> before = traces(others);
        Place first = places.get(0);
        repo.edit(
                statusBranch(),
                files -> files.put(
                        first.folder() + "exclusions/node-01.yaml",
                        "{apiVersion: ingot/v1, kind: Exclusion, metadata: {name: node-01}}"));
        awaitAt(first, "the exclusion", status -> status.count(Phase.EXCLUDED) == 1);
        letAllPass();
        assertEquals(before, traces(others));

        before = traces(places);
        letAllPass();
        assertEquals(before, traces(places));
        awaitAllAt(repo.push(SHARED, Rack.profileYaml(rack.image()) + "  maxUnavailable: 2\n"));
    }

    /** Returns all that the daemons of these sites have logged, committed and done to their hosts. */
    private List<?> traces(List<Place> some) {
        return some.stream()
                .map(place -> List.of(
                        place.daemon().log(),
                        touches(place.rack().hosts()),
                        repo.daemonsCommits(statusBranch()).stream()
                                .filter(commit -> place.folder()
                                        .equals(commit.getFooterLines("Ingot-Path")
                                                        .get(0) + "/"))
                                .count()))
                .toList();
    }

    @Test
    void threeDaemonsConvergeLoseNoStatusAndFallQuiet() throws IOException {
        convergeAndStayQuiet(null);
    }

    @Test
    void theyShareAStatusBranch() throws IOException {
        convergeAndStayQuiet("ingot-status");
    }

    @Test
    void aLostIncludeAndARewindRemoveAndRepeatNothing() throws IOException {
        begin(null);
        open("a", "../shared");
        open("b", "../shared/os.yaml");
        String beginning = repo.tip(FleetRepo.MAIN);
        awaitAll(Phase.READY);
        List<List<String>> before =
                places.stream().map(place -> touches(place.rack().hosts())).toList();

        repo.delete("shared/");
        awaitAll(Phase.INVALID);
        assertContains(pull().of("node-01").message(), "fleet.yaml:", "../shared/os.yaml", "does not exist");

        repo.forcePush(beginning);
        awaitAll(Phase.READY);
        awaitAgreement();
        assertEquals(
                before,
                places.stream().map(place -> touches(place.rack().hosts())).toList());
    }

    @Test
    void aSiteInsideARunningOneWaitsAndWritesNothing() throws IOException {
        begin("ingot-status");
        Place outer = open("a", "../shared");
        awaitAt(outer, "a status", status -> status.epoch() == 1);

        Place inner = open("a/b", "../../shared");

        await("the refusal", () -> inner.daemon().said("--path lies inside the fleet in 'a'"));
        letAllPass();
        folder = inner.folder();
        assertEquals(Map.of(), pull().files);
        assertUntouched(inner.rack().hosts());
    }

    @Test
    void aSiteAroundARunningOneIsFrozen() throws IOException {
        begin("ingot-status");
        Place inner = open("a/b", "../../shared");
        awaitAt(inner, "a status", status -> status.epoch() == 1);
        flags.path = "a";

        start();

        folder = "a/";
        assertContains(
                awaitStatus("the problem", status -> status.count(Phase.INVALID) == 3)
                        .page(),
                "use that folder");
        awaitAll(Phase.READY);
        assertInstalled(1, inner.rack().hosts());
    }
}
