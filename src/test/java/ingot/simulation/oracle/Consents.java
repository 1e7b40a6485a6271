package ingot.simulation.oracle;

import ingot.decide.plan.Plan;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What {@code plan} showed the person, and which of its held steps they confirmed. */
public final class Consents {
    /** A step that was confirmed while its host had the BMC of that server. */
    static final class Consent {
        final Plan.Step step;
        final Server server;
        final long at;
        private final int writes;
        private final Set<Integer> usedOn = new HashSet<>();

        private final String file;
        /** The install that the status named for the host then; null if none. */
        private final String install;

        private Consent(Plan.Step step, Server server, long at, String file, String install) {
            this.file = file;
            this.install = install;
            this.step = step;
            this.server = server;
            this.at = at;
            this.writes = server.installs + server.erasures;
        }

        /** A finished install or erasure spends every confirmation that came before it. */
        boolean stands() {
            return writes == server.installs + server.erasures;
        }

        boolean shows(String words) {
            return step.why().contains(words)
                    || (step.disk() != null && step.disk().contains(words));
        }
    }

    private final World world;
    private final List<Consent> given = new ArrayList<>();
    private final IdentityHashMap<Forge.Intent, List<Forge.Intent>> laterPlans = new IdentityHashMap<>();

    Consents(World world) {
        this.world = world;
    }

    int count() {
        return given.size();
    }

    public void confirmed(List<Plan.Step> steps, String file) {
        Map<String, HostRecord> status = world.status();
        for (Plan.Step step : steps) {
            for (Wish wish : world.person.wishes().values()) {
                if (wish.name.equals(step.host()))
                    given.add(new Consent(
                            step, world.serverOf(wish), world.clock.millis(), file, installOf(status.get(wish.name))));
            }
        }
    }

    /** Takes note of a plan of the same documents, made after a commit to the status branch. */
    public void planned(Forge.Intent plan) {
        laterPlans
                .computeIfAbsent(world.forge.main().intent, key -> new ArrayList<>())
                .add(plan);
    }

    boolean any(Server server, Predicate<Consent> fits) {
        return given.stream().anyMatch(consent -> consent.server == server && fits.test(consent));
    }

    /** Whether any host's confirmation showed those words. */
    boolean anyShowed(String words) {
        return given.stream().anyMatch(consent -> consent.shows(words));
    }

    boolean toWipe(Server server) {
        return any(server, consent -> consent.stands() && consent.step.destroysData());
    }

    /** Whether that revision holds a confirmation of a wipe, and that record is older than the install which spent it. */
    boolean looksUnspent(Server server, Forge.Commit revision, HostRecord record) {
        return any(
                server,
                consent -> consent.step.destroysData()
                        && revision.files.containsKey(consent.file)
                        && Objects.equals(consent.install, installOf(record)));
    }

    private static String installOf(HostRecord record) {
        return record == null || record.install() == null
                ? null
                : record.install().id();
    }

    /** Whether a confirmation that has not been used on that disk gave its serial, and these words about what is on it. */
    boolean name(Server server, int disk, Plan.Verb verb, String found) {
        return given.stream()
                .anyMatch(consent -> consent.step.action() == verb
                        && consent.stands()
                        && !consent.usedOn.contains(disk)
                        && consent.shows(server.bays.serial(disk))
                        && consent.shows(found));
    }

    void use(Server server, int disk) {
        given.stream().filter(consent -> consent.server == server).forEach(consent -> consent.usedOn.add(disk));
    }

    /**
     * The wipes that the person was shown: with that push, with earlier ones that the status had not answered yet, and with their
     * confirmations.
     */
    Stream<Plan.Step> wipesShown(Forge.Intent intent, Server server) {
        Stream<Plan.Step> confirmed = given.stream()
                .filter(consent -> consent.server == server && consent.stands())
                .map(consent -> consent.step);
        Stream<Plan.Step> planned = Stream.iterate(intent, each -> each != null, Forge.Intent::unanswered)
                .flatMap(each -> Stream.concat(Stream.of(each), laterPlans.getOrDefault(each, List.of()).stream()))
                .flatMap(each -> each.plan().steps().stream().filter(step -> concerns(step, each, server)));
        return Stream.concat(confirmed, planned).filter(Plan.Step::destroysData);
    }

    private static boolean concerns(Plan.Step step, Forge.Intent intent, Server server) {
        return (step.disk() != null && step.disk().contains("SN-" + server.number + "-"))
                || intent.wishes().values().stream()
                        .anyMatch(wish -> wish.name.equals(step.host()) && wish.macOf == server.number);
    }
}
