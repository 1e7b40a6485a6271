package ingot.simulation.story;

import ingot.decide.plan.Plan;
import ingot.simulation.oracle.Breach;
import ingot.simulation.world.Bays;
import ingot.simulation.world.Faults;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A random story of a fleet of hosts outside a cluster, and of what happens to it. The seed decides the whole story.
 */
public final class Story {
    enum Kind {
        /** People edit and nothing fails, so every step that {@code plan} says will happen must happen. */
        CALM,
        /**
         * Packets are lost and some hosts are bad. Neither may delay the other hosts or make them need a confirmation.
         */
        LOSSY,
        CHAOS
    }

    static final int SLOTS = 4;
    /** Most bugs show only when several events coincide, so a longer story is more likely to find one. */
    private static final int ROUNDS = Integer.getInteger("simulation.rounds", 16);

    private final World world;
    private final Faults dice;
    private final Person person;
    private final Kind kind;
    private final Edits edits;
    private final Accidents accidents;
    public int plannedWills;

    public Story(long seed) {
        // Besides the hosts' machines there is one undeclared machine, which a typing mistake can hit.
        world = new World(seed, SLOTS + 1);
        world.mixInMedia(seed);
        dice = world.faults;
        person = world.person;
        edits = new Edits(world);
        accidents = new Accidents(world);
        kind = seed % 8 == 0 ? Kind.LOSSY : seed % 8 < 3 ? Kind.CALM : Kind.CHAOS;
    }

    public World world() {
        return world;
    }

    public void run() {
        setUp();
        switch (kind) {
            case CALM -> calm();
            case LOSSY -> lossy();
            case CHAOS -> chaos();
        }
        new Ending(world).run();
    }

    private void setUp() {
        world.poll = Duration.ofSeconds(dice.pick(List.of(20, 60, 60)));
        world.oldInstaller = dice.chance(0.2);
        world.servers.forEach(this::build);
        if (dice.chance(0.25)) world.servers.subList(SLOTS - 2, SLOTS + 1).forEach(node -> node.chassis = "CHASSIS-1");
        if (dice.chance(0.2)) world.statusBranch = "status";
        if (dice.chance(0.3)) person.terms.userData = Terms.WITH_SECRET;
        world.secrets.put("app", Map.of("token", "first"));
        if (kind == Kind.CHAOS) {
            person.onFailure = dice.pick(List.of("exclude", "exclude", "retry", "ask", "cancel"));
            if (dice.chance(0.25)) person.terms.windows = windows();
            if (dice.chance(0.15)) accidents.cutOffEveryBmc();
            world.servers.stream().filter(server -> dice.chance(0.15)).forEach(accidents::failWrites);
        }
        if (dice.chance(0.4)) edits.withoutMacs = 0.5;
        if (dice.chance(0.25)) discover();
        // A host in rescue needs a key.
        person.terms.sshKeys = 1;
        person.terms.maxUnavailable = dice.pick(List.of(1, 2));
        person.terms.burnIn = !world.oldInstaller && dice.chance(0.2);
        if (kind != Kind.LOSSY && dice.chance(0.3)) edits.useFirmware();
        if (edits.firmware && dice.chance(0.6)) edits.declareFirmware(person.terms);
        person.terms.changePasswords = dice.chance(0.4);
        world.secretInGit = dice.chance(0.9);
        if (person.terms.changePasswords && world.secretInGit && dice.chance(0.4)) {
            accidents.changeThePassword();
            world.servers.forEach(
                    server -> server.demandsNewPassword = !server.refusesNewPasswords && dice.chance(0.3));
        }
        // Some fleets are in use already, and are declared only to be switched off.
        boolean off = kind == Kind.CHAOS && dice.chance(0.08);
        if (off) world.servers.forEach(this::putToUse);
        person.edit(wishes -> IntStream.range(0, SLOTS).forEach(slot -> {
            wishes.put(slot, kind == Kind.LOSSY ? plainWish(slot) : edits.newWish(slot));
            if (off) wishes.get(slot).power = "off";
            if (dice.chance(0.2)) wishes.get(slot).reboot = 1;
            world.restartOracle.beginsWith(world.servers.get(slot), wishes.get(slot));
        }));
        world.startAnother();
    }

    private void discover() {
        person.terms.bmcRange = dice.chance(0.8);
        person.terms.networkBoot = dice.chance(0.7);
        // Only a BMC that no host has may have another password, or its host would never get anywhere.
        if (dice.chance(0.2)) world.factoryPassword = World.PASSWORD;
        else if (kind == Kind.CHAOS && dice.chance(0.6)) world.servers.get(SLOTS).password = world.factoryPassword;
        if (kind == Kind.CHAOS) accidents.startNewMachine(world.servers.get(SLOTS));
    }

    private void build(Server server) {
        server.networkFirst = dice.chance(0.3);
        server.keepsOverride = dice.chance(0.15);
        server.hidesKeptOverride = dice.chance(0.3);
        server.secureBoot = dice.chance(0.2);
        server.terseBmc = dice.chance(0.3);
        server.slowShutdown = dice.chance(0.15);
        if (dice.chance(0.3)) server.bays.state[1] = Bays.State.GONE;
        if (dice.chance(0.6)) server.bays.swapping = 0.5;
        if (kind == Kind.LOSSY) return;
        server.ignoresArray = dice.chance(0.15);
        server.badMemory = dice.chance(0.2);
        server.refusesNewPasswords = dice.chance(0.1);
        server.ignoresShutdown = kind == Kind.CHAOS && dice.chance(0.1);
        if (dice.chance(0.05))
            server.bays.state[dice.random.nextInt(server.bays.seen().size()) == 0 ? 1 : 0] = Bays.State.UNSEEN;
        if (dice.chance(0.35)) server.disks[0] = dice.chance(0.75) ? Server.Content.DATA : someoneElses(server);
        if (server.bays.state[1] != Bays.State.GONE && dice.chance(0.7))
            server.disks[1] = dice.chance(0.85) ? Server.Content.FILES : someoneElses(server);
        if (server.disks[0].boots() && dice.chance(0.6)) putToUse(server);
    }

    private Server.Content someoneElses(Server server) {
        return dice.pick(List.of(
                Server.Content.SHARED,
                Server.Content.stamped("elsewhere", null),
                Server.Content.stamped("host-" + server.number, null),
                Server.Content.stamped("host-" + server.number, "0123456789abcdef")));
    }

    private void putToUse(Server server) {
        if (!server.disks[0].boots()) server.disks[0] = Server.Content.DATA;
        server.on = true;
        server.bootDisk();
        // The oracles excuse the stop of a system that has only just started.
        server.runsSince -= World.MINUTE;
    }

    /** Returns three short maintenance windows early in the story, and a long one that only a stepped clock reaches. */
    private List<Terms.Window> windows() {
        int first = dice.random.nextInt(20);
        return IntStream.of(0, 30, 60, 20 * 60)
                .mapToObj(minute -> new Terms.Window(minute + first, minute + first + (minute > 60 ? 200 : 10)))
                .toList();
    }

    private Wish plainWish(int slot) {
        Wish wish = new Wish("host-" + slot, slot);
        Server server = world.servers.get(slot);
        wish.withoutMac = !world.oldInstaller && slot < SLOTS && dice.chance(edits.withoutMacs);
        wish.hint = dice.pick(
                List.of(Wish.Hint.values()).subList(0, server.bays.seen().size() == 1 ? 3 : 2));
        return wish;
    }

    private void calm() {
        for (int round = 0; round < 5; round++) {
            world.rests();
            Map<Integer, Integer> writes = new HashMap<>();
            world.servers.forEach(server -> writes.put(server.number, server.installs + server.erasures));
            List<Integer> starts =
                    world.servers.stream().map(server -> server.powerOns).toList();
            edits.edit();
            Plan plan = person.plan();
            // The person confirms either before the daemon has seen the edit, or after.
            if (dice.chance(0.5)) world.rests();
            if (plan.confirmation() != null) person.confirm();
            world.rests();
            for (Plan.Step step : plan.steps()) {
                // A machine that runs no system ignores a request to shut down, so forcing it off needs a confirmation.
                for (int tries = 0; tries < 2 && isOnWithoutSystem(step.host()) && person.confirm(step.host()); tries++)
                    world.rests();
                if (step.certainty() == Plan.Certainty.WILL) expect(step, writes, starts);
            }
        }
    }

    private boolean isOnWithoutSystem(String host) {
        return person.wishes().values().stream()
                .filter(wish -> wish.name.equals(host))
                .map(world::serverOf)
                .anyMatch(server -> server.on && server.running == null);
    }

    private void expect(Plan.Step step, Map<Integer, Integer> writesBefore, List<Integer> startsBefore) {
        Server server = person.wishes().values().stream()
                .filter(wish -> wish.name.equals(step.host()))
                .map(world::serverOf)
                .findFirst()
                .orElse(null);
        HostRecord record = world.status().get(step.host());
        // The plan is made from the repository, and can't know which boot files the daemon has.
        if (world.oldInstaller && record != null && record.reason() == Reason.BOOT_FILES_OUTDATED) return;
        boolean happened = switch (step.action()) {
            case STAGE_BIOS, CHANGE_PASSWORD, FLASH -> false;
            case RESCUE -> server.inRescue() && record.reason() == Reason.RESCUING;
            case REBOOT -> server.powerOns == startsBefore.get(server.number) + 1 && !server.inRescue();
            case WIPE, ERASE, INSTALL -> server.installs + server.erasures == writesBefore.get(server.number) + 1;
            case POWER_OFF -> !server.on;
            case POWER_ON -> server.on;
            case DRAIN -> record.membership().step() == Membership.Step.LEFT;
            case READMIT -> !person.planNow().steps().contains(step);
            case FORGET -> record == null || record.reason() == Reason.NOT_DECLARED;
            case RENAME -> !record.formerNames().isEmpty();
            case HOLD -> record.phase() != Phase.READY;
        };
        plannedWills++;
        if (!happened) throw new AssertionError("the plan's " + step + " did not happen: " + server + ", " + record);
    }

    private void lossy() {
        dice.loss = dice.pick(List.of(0.05, 0.2));
        dice.late = 0.02;
        world.oracle.progressIsKept = true;
        Server bad = dice.pick(world.servers);
        bad.deadBmc = dice.chance(0.5);
        bad.noLink = true;
        Server stalked = dice.pick(world.servers);
        if (dice.chance(0.5)) world.intruder.stalk(stalked, dice.chance(0.5), 4 * World.MINUTE);
        world.clock.run(30 * World.MINUTE);
        dice.stop();
        world.settle();
        for (Wish wish : person.wishes().values()) {
            Server server = world.serverOf(wish);
            HostRecord record = world.status(wish.name);
            boolean right = server == bad
                    ? record.phase() == Phase.EXCLUDED
                    : record.phase() == Phase.READY
                            && server.powerOns == (server.byMedia ? 2 : 1) + server.unansweredBoots
                            && server.installs == 1;
            if (!right)
                throw new AssertionError(server + " was started " + server.powerOns + " times, and is " + record);
        }
        world.oracle.progressIsKept = false;
        usualPath(bad);
    }

    /** Checks that plain reinstalls beside data disks, and the takeover of a one-disk host, need no confirmation. */
    private void usualPath(Server bad) {
        List<Server> good = world.servers.stream()
                .filter(server -> server != bad && server.number < SLOTS)
                .limit(person.confirmAbove)
                .toList();
        for (Server server : good) {
            if (server.bays.seen().size() > 1) server.disks[1 - server.bootsFrom] = Server.Content.FILES;
        }
        person.edit(wishes -> good.forEach(server -> wishes.get(server.number).reinstall++));
        world.settle();
        good.forEach(server -> expectInstalls(server, 2));
        Server spare = world.servers.get(SLOTS);
        if (spare == bad) return;
        spare.bays.state[1] = Bays.State.GONE;
        putToUse(spare);
        person.edit(wishes -> {
            wishes.put(SLOTS, plainWish(SLOTS));
            wishes.get(SLOTS).takeover = true;
        });
        world.settle();
        expectInstalls(spare, 1);
    }

    private void expectInstalls(Server server, int installs) {
        HostRecord record = world.status(world.wishFor(server).name);
        world.clock.check(
                Breach.TIRESOME,
                server.installs == installs && record.phase() == Phase.READY,
                () -> server + " is not installed by itself: " + record.message());
    }

    private void chaos() {
        dice.crash = dice.pick(List.of(0.0, 0.001, 0.005));
        dice.loss = dice.pick(List.of(0.0, 0.05, 0.2));
        dice.late = dice.pick(List.of(0.0, 0.1));
        dice.ignored = dice.pick(List.of(0.0, 0.1));
        dice.writeError = dice.downloadError = dice.pick(List.of(0.0, 0.1));
        for (int round = 0; round < ROUNDS; round++) {
            // The next event often comes in the middle of the work that the last event began.
            world.clock.run(dice.chance(0.6) ? dice.between(0, 60_000) : dice.between(60_000, 240_000));
            if (edits.firmware && dice.chance(0.3)) person.confirm();
            if (dice.chance(0.45)) edits.edit();
            else if (dice.chance(0.4)) edits.meddle();
            else if (dice.chance(0.45)) accidents.toTheDaemon();
            else accidents.toAMachine();
        }
        dice.stop();
        accidents.runOut();
    }
}
