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

/** Remembers what {@code plan} showed the person, and which of the held steps the person confirmed. */
public final class Consents {
    /** A step that the person confirmed, and the server whose BMC the step's host had at that time. */
    static final class Consent {
        final Plan.Step step;
        final Server server;
        final long at;
        private final int writes;
        private final Set<Integer> usedOn = new HashSet<>();

        private final String file;
        /** The id of the host's install in the status at the time of the confirmation, or null if there was none. */
        private final String install;

        private Consent(Plan.Step step, Server server, long at, String file, String install) {
            this.file = file;
            this.install = install;
            this.step = step;
            this.server = server;
            this.at = at;
            this.writes = server.installs + server.erasures;
        }

        /**
         * Returns whether the confirmation is still unspent. A finished install or erasure spends every confirmation
         * that came before it.
         */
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

    /** Records another plan of the present documents, which was made after a commit to the status branch. */
    public void planned(Forge.Intent plan) {
        laterPlans
                .computeIfAbsent(world.forge.main().intent, key -> new ArrayList<>())
                .add(plan);
    }

    boolean any(Server server, Predicate<Consent> fits) {
        return given.stream().anyMatch(consent -> consent.server == server && fits.test(consent));
    }

    /** Returns whether a confirmed step of any host showed these words. */
    boolean anyShowed(String words) {
        return given.stream().anyMatch(consent -> consent.shows(words));
    }

    /** Returns whether the Host names its machine by more than its BMC, or the person has confirmed that machine. */
    boolean identify(Server server, Wish wish) {
        return !wish.withoutMac
                || wish.serialOf != null
                || any(server, consent -> consent.shows("serial " + server.serial()) || consent.shows(server.uuid()));
    }

    boolean toWipe(Server server) {
        return any(server, consent -> consent.stands() && consent.step.destroysData());
    }

    /**
     * Returns whether a confirmed wipe looks unspent to a daemon: {@code revision} contains the confirmation, and
     * {@code record} is older than the install that spent it.
     */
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

    /**
     * Returns whether an unspent confirmation, not yet used on this disk, showed the disk's serial and the words {@code
     * found} about its content.
     */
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
     * Returns the wipes that the person was shown for the server: in the plan of this push, in the plans of earlier
     * pushes that no status had answered yet, and in the person's confirmations.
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
