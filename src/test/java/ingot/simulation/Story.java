package ingot.simulation;

import ingot.decide.Plan;
import ingot.status.HostRecord;
import ingot.status.Membership;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Stamp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed: a random fleet, and what befalls it. */
final class Story {
    enum Kind {
        /** People edit and nothing fails, so whatever {@code plan} says will happen does. */
        CALM,
        /** Packets are lost and some hosts are bad, and neither may hold up the others. */
        LOSSY,
        CHAOS
    }

    private static final int SLOTS = 4;

    private final World world;
    private final Faults dice;
    private final Person person;
    private final Kind kind;
    private int renames;
    int plannedWills;

    Story(long seed) {
        // Beyond the hosts there is one machine that a typo can hit.
        world = new World(seed, SLOTS + 1);
        world.mixInMedia(seed);
        dice = world.faults;
        person = world.person;
        kind = seed % 8 == 0 ? Kind.LOSSY : seed % 8 < 3 ? Kind.CALM : Kind.CHAOS;
    }

    World world() {
        return world;
    }

    void run() {
        setUp();
        switch (kind) {
            case CALM -> calm();
            case LOSSY -> lossy();
            case CHAOS -> chaos();
        }
        new Ending(world).run();
    }

    private void setUp() {
        for (Server server : world.servers) {
            server.networkFirst = dice.chance(0.3);
            server.terseBmc = dice.chance(0.3);
            if (kind == Kind.LOSSY) continue;
            if (dice.chance(0.3)) server.disks[0] = Server.Content.DATA;
            if (dice.chance(0.3)) server.disks[1] = Server.Content.DATA;
            if (dice.chance(0.05))
                server.disks[0] =
                        new Server.Content(Server.Kind.INSTALL, new Stamp("elsewhere", 0, "", "0", null), null);
            if (server.disks[0].precious() && dice.chance(0.6)) {
                server.on = true;
                server.bootDisk();
            }
        }
        if (dice.chance(0.2)) world.statusBranch = "status";
        if (kind == Kind.CHAOS) person.onFailure = dice.pick(List.of("exclude", "exclude", "retry", "ask", "cancel"));
        person.edit(wishes -> IntStream.range(0, SLOTS).forEach(slot -> wishes.put(slot, newWish(slot))));
        world.startAnother();
    }

    private Wish newWish(int slot) {
        Wish wish = new Wish("host-" + slot, slot);
        if (kind == Kind.LOSSY) return wish;
        wish.takeover = dice.chance(0.5);
        wish.profile = dice.chance(0.9);
        if (dice.chance(0.15)) wish.state = "adopted";
        return wish;
    }

    private void calm() {
        for (int round = 0; round < 5; round++) {
            world.rests();
            Map<Integer, Integer> writes = new HashMap<>();
            world.servers.forEach(server -> writes.put(server.number, server.installs + server.erasures));
            edit();
            Plan plan = person.plan();
            // Before the daemon has seen the edit, or after.
            if (dice.chance(0.5)) world.rests();
            if (plan.confirmation() != null) person.confirm();
            world.rests();
            for (Plan.Step step : plan.steps()) {
                if (step.certainty() == Plan.Certainty.WILL) expect(step, writes);
            }
        }
    }

    private void expect(Plan.Step step, Map<Integer, Integer> writesBefore) {
        Server server = person.wishes().values().stream()
                .filter(wish -> wish.name.equals(step.host()))
                .map(world::serverOf)
                .findFirst()
                .orElse(null);
        HostRecord record = world.status().get(step.host());
        boolean happened = switch (step.action()) {
            case STAGE_BIOS -> false;
            case WIPE, ERASE, INSTALL -> server.installs + server.erasures == writesBefore.get(server.number) + 1;
            case POWER_OFF -> !server.on;
            case POWER_ON -> server.on;
            case DRAIN -> record.membership().step() == Membership.Step.LEFT;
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
        world.clock.run(30 * World.MINUTE);
        dice.stop();
        world.settle();
        for (Wish wish : person.wishes().values()) {
            Server server = world.serverOf(wish);
            HostRecord record = world.status(wish.name);
            boolean right = server == bad
                    ? record.phase() == Phase.EXCLUDED
                    : record.phase() == Phase.READY
                            && server.powerOns == (server.byMedia ? 2 : 1)
                            && server.installs == 1;
            if (!right)
                throw new AssertionError(server + " was started " + server.powerOns + " times, and is " + record);
        }
        world.oracle.progressIsKept = false;
    }

    private void chaos() {
        dice.crash = dice.pick(List.of(0.0, 0.001, 0.005));
        dice.loss = dice.pick(List.of(0.0, 0.05, 0.2));
        dice.late = dice.pick(List.of(0.0, 0.1));
        dice.ignored = dice.pick(List.of(0.0, 0.1));
        dice.writeError = dice.downloadError = dice.pick(List.of(0.0, 0.1));
        for (int round = 0; round < 16; round++) {
            // Often in the middle of what the last event began.
            world.clock.run(dice.chance(0.6) ? dice.between(0, 60_000) : dice.between(60_000, 240_000));
            if (dice.chance(0.55)) edit();
            else if (dice.chance(0.4)) meddle();
            else mishap();
        }
    }

    private void edit() {
        if (person.wishes().isEmpty() || dice.chance(0.1)) {
            person.revertTo(dice.pick(person.history));
            return;
        }
        int slot = dice.pick(List.copyOf(person.wishes().keySet()));
        int other = dice.pick(List.copyOf(person.wishes().keySet()));
        int machine = dice.pick(world.servers).number;
        switch (dice.random.nextInt(20)) {
            case 0, 1, 2, 3 -> person.edit(slot, wish -> wish.reinstall++);
            case 4 -> person.edit(wishes -> wishes.values().forEach(wish -> wish.reinstall++));
            case 5 -> person.edit(slot, wish -> wish.takeover = !wish.takeover);
            case 6, 7 ->
                person.edit(slot, wish -> wish.state = dice.pick(List.of("paused", "adopted", "retired", "retired")));
            case 8, 9 -> person.edit(wishes -> wishes.values().forEach(wish -> wish.state = "active"));
            case 10 -> person.edit(slot, wish -> wish.power = dice.pick(List.of("on", "off", "unmanaged")));
            case 11 -> person.edit(slot, wish -> wish.name = "renamed-" + renames++);
            case 12 -> person.edit(slot, wish -> wish.macOf = machine);
            case 13 -> person.edit(slot, wish -> wish.bmcOf = machine);
            case 14 -> person.edit(wishes -> swap(wishes.get(slot), wishes.get(other)));
            case 15 -> person.edit(slot, wish -> wish.rootDisk = 1 - wish.rootDisk);
            case 16 -> person.edit(slot, wish -> wish.broken = !wish.broken);
            case 17 -> person.edit(wishes -> wishes.remove(slot));
            case 18 -> person.edit(wishes -> wishes.put(slot, newWish(slot)));
            default ->
                person.edit(slot, wish -> {
                    wish.profile = true;
                    wish.eraseAll = !wish.eraseAll;
                });
        }
    }

    private void swap(Wish one, Wish other) {
        Wish was = one.copy();
        int what = dice.random.nextInt(3);
        if (what != 0) {
            one.macOf = other.macOf;
            other.macOf = was.macOf;
        }
        if (what != 1) {
            one.bmcOf = other.bmcOf;
            other.bmcOf = was.bmcOf;
        }
    }

    private void meddle() {
        switch (dice.random.nextInt(12)) {
            case 0 -> person.deleteStatus();
            case 1 -> person.forgeStatus();
            case 2 -> person.emptyRepository();
            case 3, 4 -> person.forcePush(ancestor());
            case 5 -> person.exclude("host-" + dice.random.nextInt(SLOTS));
            case 6 -> person.readmitAll();
            case 7 ->
                person.retry(
                        person.wishes().values().stream().map(wish -> wish.name).toList());
            default -> person.confirm();
        }
    }

    private Forge.Commit ancestor() {
        List<Forge.Commit> line = Stream.iterate(world.forge.main(), Objects::nonNull, commit -> commit.parent)
                .toList();
        return dice.pick(line);
    }

    private void mishap() {
        Server server = dice.pick(world.servers);
        DaemonProcess.DataDir data = world.daemon().data;
        switch (dice.random.nextInt(19)) {
            case 0, 1 -> world.daemon().kill();
            case 2, 3 -> world.loseDataDirectory();
            case 4 -> world.startAnother();
            case 5 -> world.daemon().pause(dice.between(1_000, 300_000));
            case 6 -> {
                world.daemon().pause(dice.between(20_000, 200_000));
                world.startAnother();
            }
            case 7 -> awhile("Git is down", down -> world.forge.down = down);
            case 8 -> awhile("the disk is full", full -> data.full = full);
            case 9 -> awhile("the password is wrong", wrong -> world.password = wrong ? "wrong" : World.PASSWORD);
            case 10 -> awhile("BMC " + server.number + " is dead", dead -> server.deadBmc = dead);
            case 11 -> awhile("server " + server.number + " has no link", lost -> server.noLink = lost);
            case 12 -> server.powerOff();
            case 13 -> {
                if (server.on) server.reboot();
                else server.powerOn();
            }
            case 15 -> awhile("BMC " + server.number + " is vague", vague -> server.vagueBmc = vague);
            case 16 ->
                awhile(
                        "every BMC has a new certificate",
                        wrong -> world.servers.forEach(each -> each.untrustedBmc = wrong));
            case 17 -> awhile("every BMC is cut off", dead -> world.servers.forEach(each -> each.deadBmc = dead));
            case 14 -> {
                world.oracle.statusLost();
                world.key += "'";
                world.stirred("the key is lost");
                world.daemons().forEach(DaemonProcess::kill);
                if (dice.chance(0.5)) world.loseDataDirectory();
                else world.restart();
            }
            default -> {
                world.oracle.statusLost();
                world.statusBranch += "'";
                world.stirred("the status branch is new");
                person.planAgain();
                world.daemons().forEach(DaemonProcess::kill);
                if (dice.chance(0.5)) world.startAnother();
            }
        }
    }

    private void awhile(String what, Consumer<Boolean> state) {
        world.stirred(what);
        state.accept(true);
        world.clock.after(dice.between(5_000, 300_000), () -> state.accept(false));
    }
}
