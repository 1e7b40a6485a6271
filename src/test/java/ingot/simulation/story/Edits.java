package ingot.simulation.story;

import ingot.fleet.FirmwareSpec;
import ingot.simulation.world.Faults;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Person;
import ingot.simulation.world.Release;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The changes that a person makes to the repository in a random story, on purpose and by mistake. */
final class Edits {
    private final World world;
    private final Faults dice;
    private final Person person;
    private int renames;
    /** The share of new Hosts that have no {@code bootMac}. */
    double withoutMacs;
    /** Whether the story has firmware files, and therefore Redfish addresses. */
    boolean firmware;

    private int reboots = 1;

    Edits(World world) {
        this.world = world;
        this.dice = world.faults;
        this.person = world.person;
    }

    Wish newWish(int slot) {
        Wish wish = new Wish("host-" + slot, slot);
        wish.takeover = dice.chance(0.5);
        if (firmware) wish.scheme = "redfish";
        wish.profile = dice.chance(0.9);
        wish.withoutMac = dice.chance(withoutMacs);
        wish.hint = hintFor(world.servers.get(slot));
        wish.mirror = world.servers.get(slot).bays.seen().size() > 1 && dice.chance(0.25);
        if (dice.chance(0.15)) wish.serialOf = slot;
        if (dice.chance(0.15)) wish.state = "adopted";
        return wish;
    }

    /**
     * Returns a random kind of root-disk hint. A host with several disks seldom gets none, because it would then be
     * blocked.
     */
    Wish.Hint hintFor(Server server) {
        if (dice.chance(server.bays.seen().size() == 1 ? 0.5 : 0.03)) return Wish.Hint.NONE;
        return dice.chance(0.5) ? Wish.Hint.NAME : Wish.Hint.SERIAL;
    }

    /** Makes a random change to the hosts' documents. */
    void edit() {
        if (person.wishes().isEmpty() || dice.chance(0.1)) {
            person.revertTo(dice.pick(person.history));
            return;
        }
        int slot = dice.pick(List.copyOf(person.wishes().keySet()));
        int other = dice.pick(List.copyOf(person.wishes().keySet()));
        int machine = dice.pick(world.servers).number;
        if (dice.chance(firmware ? 0.35 : 0.2)) {
            askForMaintenance(slot);
            return;
        }
        switch (dice.random.nextInt(26)) {
            case 0, 1, 2, 3 -> person.edit(slot, wish -> wish.reinstall++);
            case 4 -> person.edit(wishes -> wishes.values().forEach(wish -> wish.reinstall++));
            case 5 -> person.edit(slot, wish -> wish.takeover = !wish.takeover);
            case 6, 7 ->
                person.edit(slot, wish -> wish.state = dice.pick(List.of("paused", "adopted", "retired", "retired")));
            case 8, 9 -> person.edit(wishes -> wishes.values().forEach(wish -> wish.state = "active"));
            case 10 -> person.edit(slot, wish -> wish.power = dice.pick(List.of("on", "off", "unmanaged")));
            case 11 -> person.edit(slot, wish -> wish.name = "renamed-" + renames++);
            case 12 -> person.edit(slot, wish -> wish.macOf = machine);
            case 13 ->
                person.edit(slot, wish -> {
                    wish.bmcOf = machine;
                    if (dice.chance(0.3)) wish.power = "off";
                });
            case 14 -> person.edit(wishes -> swap(wishes.get(slot), wishes.get(other)));
            case 15 ->
                person.edit(slot, wish -> {
                    wish.rootDisk = 1 - wish.rootDisk;
                    if (dice.chance(0.5)) wish.reinstall++;
                });
            case 16 -> person.edit(slot, wish -> wish.broken = !wish.broken);
            case 17 -> person.edit(wishes -> wishes.remove(slot));
            case 18 -> person.edit(wishes -> wishes.put(slot, newWish(slot)));
            case 19 -> person.edit(slot, wish -> wish.hint = dice.pick(List.of(Wish.Hint.values())));
            case 20 -> person.edit(slot, wish -> wish.serialOf = dice.chance(0.7) ? wish.macOf : machine);
            case 21 -> {
                String power = dice.pick(List.of("on", "off"));
                person.edit(wishes -> wishes.values().forEach(wish -> wish.power = power));
            }
            case 22 ->
                person.edit(slot, wish -> {
                    wish.state = "active";
                    wish.reinstall++;
                });
            case 23 ->
                person.edit(slot, wish -> {
                    wish.mirror = !wish.mirror;
                    if (dice.chance(0.5)) wish.reinstall++;
                });
            case 24 -> person.edit(slot, wish -> wish.withoutMac = withoutMacs > 0 && !wish.withoutMac);
            default ->
                person.edit(slot, wish -> {
                    wish.profile = true;
                    wish.eraseAll = !wish.eraseAll;
                });
        }
    }

    /** Asks for a reboot, a rescue or other firmware, or ends a rescue. */
    void askForMaintenance(int slot) {
        switch (dice.random.nextInt(firmware ? 12 : 8)) {
            case 0, 1 -> person.edit(slot, wish -> wish.reboot = ++reboots);
            case 2, 3 -> person.change(terms -> terms.reboot = ++reboots);
            case 4, 5 ->
                person.edit(slot, wish -> {
                    wish.state = "rescue";
                    wish.profile = true;
                });
            case 6, 7 ->
                person.edit(wishes -> wishes.values().stream()
                        .filter(wish -> wish.is("rescue"))
                        .forEach(wish -> wish.state = "active"));
            default -> person.change(this::declareFirmware);
        }
    }

    void declareFirmware(Terms terms) {
        terms.declare(new Release(
                dice.pick(List.of(FirmwareSpec.Part.values())),
                Release.FACTORY - 1 + dice.random.nextInt(5),
                dice.chance(0.2)));
    }

    /** Gives the story firmware files, and its BMCs their ways of taking them. */
    void useFirmware() {
        firmware = true;
        for (Server server : world.servers) {
            server.chips.shown = true;
            server.chips.writesBiosAtStart = dice.chance(0.4);
            server.chips.needsRestart = dice.chance(0.4);
            server.chips.hidesTasks = dice.chance(0.15);
            if (dice.chance(0.15)) server.model = "Two";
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
        if (what == 2) {
            one.diskOf = other.diskOf;
            other.diskOf = was.diskOf;
        }
    }

    /** Makes a random change to the repository outside the hosts' documents, or to its history. */
    void meddle() {
        List<String> names =
                person.wishes().values().stream().map(wish -> wish.name).toList();
        switch (dice.random.nextInt(16)) {
            case 0 -> person.deleteStatus();
            case 1 -> person.forgeStatus();
            case 2 -> person.emptyRepository();
            case 3, 4 -> {
                person.forcePush(ancestor());
                if (dice.chance(0.3)) world.loseDataDirectory();
            }
            case 5 -> person.exclude("host-" + dice.random.nextInt(Story.SLOTS));
            case 6, 7 -> person.readmitAll();
            case 8 -> person.retry(names);
            case 9, 10 -> {
                if (!names.isEmpty()) person.confirm(dice.pick(names));
            }
            case 11 -> forget();
            case 12 -> {
                if (dice.chance(0.5)) person.confirm();
                else if (dice.chance(0.5)) person.change(terms -> terms.changePasswords = !terms.changePasswords);
                else person.change(terms -> terms.bmcRange = terms.networkBoot = !terms.bmcRange);
            }
            default -> person.confirm();
        }
    }

    /** Removes a host and forgets it. The person often reverts that, sometimes before the daemon has answered. */
    private void forget() {
        Forge.Commit before = world.forge.main();
        if (!person.wishes().isEmpty()) {
            int slot = dice.pick(List.copyOf(person.wishes().keySet()));
            person.edit(wishes -> wishes.remove(slot));
        }
        world.clock.run(dice.between(0, 120_000));
        person.forget();
        world.clock.run(dice.between(0, 120_000));
        if (dice.chance(0.7)) person.revertTo(before);
    }

    private Forge.Commit ancestor() {
        List<Forge.Commit> line = Stream.iterate(world.forge.main(), Objects::nonNull, commit -> commit.parent)
                .toList();
        return dice.chance(0.2) ? line.get(line.size() - 1) : dice.pick(line);
    }
}
