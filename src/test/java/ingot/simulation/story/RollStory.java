package ingot.simulation.story;

import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Faults;
import ingot.simulation.world.Image;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.simulator.cluster.Workload;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A random story in which changes are pushed to running hosts while things go wrong. The seed decides the whole story.
 */
public final class RollStory {
    private static final List<Fault> FLAWS =
            List.of(Fault.INSTALL_NEVER_BOOTS, Fault.KUBELET_MISSING, Fault.KUBEADM_FAILS_LATE, Fault.NODE_NEVER_READY);
    private static final int WORKERS = 3;

    private final World world;
    private final Faults dice;
    private final Person person;
    private final Mishaps mishaps;
    private final Edits edits;
    /** The number of control-plane hosts. If it is 0, the hosts are in no cluster. */
    private final int controlPlane;

    private int images;
    private int minor = 34;
    private int patch = 3;
    private int workloads;

    public RollStory(long seed) {
        controlPlane = seed % 6 == 0 ? 0 : seed % 6 == 1 ? 1 : 3;
        world = new World(seed, controlPlane + WORKERS);
        dice = world.faults;
        person = world.person;
        mishaps = new Mishaps(world, controlPlane);
        edits = new Edits(world);
    }

    public World world() {
        return world;
    }

    public void run() {
        setUp();
        if (dice.chance(0.4)) loseADisk();
        boolean calm = dice.chance(0.3);
        if (!calm) mishaps.unsettle();
        double maintenance = dice.pick(List.of(0.0, 0.15, 0.4));
        for (int round = 0; round < 12; round++) {
            if (controlPlane > 0 && dice.chance(0.3)) useTheCluster();
            if (edits.firmware && dice.chance(0.3)) person.confirm();
            if (dice.chance(maintenance)) edits.askForMaintenance(dice.pick(world.servers).number);
            else if (round == 0 || dice.chance(0.15)) change();
            else if (calm || dice.chance(0.35)) edit();
            else if (dice.chance(0.5)) mishaps.toAHost();
            else mishaps.toTheRest();
            world.clock.run(dice.chance(0.6) ? dice.between(0, 40_000) : dice.between(40_000, 240_000));
        }
        end();
    }

    private void setUp() {
        if (dice.chance(0.2)) world.statusBranch = "status";
        if (controlPlane > 0) person.cluster = new ClusterWish();
        person.terms.rolling = true;
        person.terms.maxUnavailable = dice.pick(List.of(1, 2, 2));
        person.terms.sshKeys = 1;
        if (dice.chance(0.3)) edits.useFirmware();
        if (dice.chance(0.2))
            person.terms.windows = IntStream.of(0, 12, 24, 36)
                    .mapToObj(minute -> new Terms.Window(minute, minute + 7))
                    .toList();
        world.servers.forEach(server -> server.disks[1] = Server.Content.DATA);
        world.rollOracle.watch();
        person.edit(wishes -> IntStream.range(0, world.servers.size()).forEach(slot -> {
            Wish wish = controlPlane == 0 ? new Wish("host-" + slot, slot) : Wish.member(slot, slot < controlPlane);
            if (edits.firmware) wish.scheme = "redfish";
            wishes.put(slot, wish);
        }));
        world.startAnother();
        world.clock.runUntil(
                () -> world.latest.size() == world.servers.size()
                        && world.latest.values().stream().allMatch(record -> record.phase() == Phase.READY),
                30 * World.MINUTE);
        world.clock.run(5_000);
        if (controlPlane > 0)
            world.clusterOracle.given().deploy("web", 1, List.of("host-" + controlPlane, "host-" + (controlPlane + 1)));
    }

    /**
     * Makes a host lose its root disk. This happens before any change is pushed, because a second control-plane host
     * that was already out could never come back.
     */
    private void loseADisk() {
        Server server = world.servers.get(controlPlane == 3 ? dice.random.nextInt(4) : controlPlane);
        server.loseRootDisk();
        world.clock.run(70_000);
    }

    /**
     * Sets the disruption budget of the application's two pods. If both must be available, no drain of their Nodes
     * ends.
     */
    private void deploy(int minAvailable) {
        world.stirred("the application needs " + minAvailable);
        world.clusterOracle.given().deploy("web", minAvailable, List.of());
    }

    private String version() {
        return "1." + minor + "." + patch;
    }

    /**
     * Acts as the cluster's users: puts data on a member, or sets the gate, as if storage began or finished healing.
     */
    private void useTheCluster() {
        Server server = dice.pick(world.servers);
        ClusterView.Node node = world.clusterOracle.given().nodes().get("host-" + server.number);
        String name = "app" + workloads++;
        if (dice.chance(0.4)) world.workloadOracle.setGate(dice.chance(0.4));
        else if (node == null || !node.ready() || !node.schedulable() || !server.up) return;
        else if (dice.chance(0.4)) world.workloadOracle.addVolume(name, server);
        else world.clusterOracle.given().deploy(name, dice.pick(List.of(Workload.values())), 0, List.of(server.node));
    }

    private void change() {
        images++;
        switch (dice.random.nextInt(6)) {
            case 0 -> person.change(terms -> terms.image = Image.bad(images, dice.pick(FLAWS)));
            case 1 -> {
                patch++;
                // A sole control-plane host is never rolled, so its workers could not follow a new minor version.
                if (controlPlane == 3 && dice.chance(0.3)) minor = 35;
                person.change(terms -> terms.version = version());
            }
            case 2 -> person.edit(wishes -> wishes.values().forEach(wish -> wish.reinstall++));
            default -> person.change(terms -> terms.image = Image.good(images));
        }
    }

    private void edit() {
        int slot = dice.pick(world.servers).number;
        switch (dice.random.nextInt(16)) {
            case 0, 1 -> person.revertTo(dice.pick(person.history));
            case 2, 3 -> person.edit(slot, wish -> wish.reinstall++);
            case 4, 5, 6 -> person.edit(slot, wish -> wish.power = "off");
            case 7 -> person.edit(wishes -> wishes.values().forEach(wish -> wish.power = "on"));
            case 8 -> person.edit(Math.max(slot, controlPlane == 3 ? 2 : controlPlane), wish -> wish.state = "retired");
            case 9 -> person.edit(Math.max(slot, controlPlane), wish -> wish.role = null);
            case 10 -> person.change(terms -> terms.rolling = !terms.rolling);
            case 11 -> {
                if (controlPlane > 0) deploy(dice.pick(List.of(0, 2)));
            }
            case 12 -> person.edit(slot, wish -> wish.state = wish.is("active") ? "paused" : "active");
            default -> person.confirm();
        }
    }

    /** Ends the story: the faults stop, a good image is pushed for every host, and a person follows the remedies. */
    private void end() {
        dice.stop();
        mishaps.runOut();
        mishaps.repairHosts();
        if (controlPlane > 0) {
            deploy(0);
            world.workloadOracle.setGate(true);
        }
        person.terms.windows = List.of();
        Image last = person.terms.image.flaw() == null && dice.chance(0.7) ? person.terms.image : Image.good(++images);
        Ending.mendFirmware(person.terms);
        person.terms.image = last;
        person.terms.rolling = true;
        person.terms.version = version();
        person.edit(wishes -> wishes.forEach((slot, wish) -> {
            wish.power = "on";
            // No control-plane host may stay retired. A control plane of two can't be rolled, because etcd could spare
            // neither host.
            if (wish.is("paused") || wish.is("rescue") || wish.controlPlane()) wish.state = "active";
        }));
        for (int round = 0; round < 16; round++) {
            world.rests();
            if (!followRemedies()) break;
        }
        person.wishes()
                .values()
                .forEach(wish -> checkFinalState(wish, world.serverOf(wish), world.status(wish.name), last));
        new Ending(world).staysQuiet();
        world.clusterOracle.atRest();
    }

    private boolean followRemedies() {
        int before = world.forge.commits;
        boolean switched = false;
        for (Wish wish : person.wishes().values()) {
            HostRecord record = world.status(wish.name);
            boolean needsReinstall = (wish.is("active")
                            && world.serverOf(wish).disks[0].kind() == Server.Kind.BLANK
                            && (record.phase() == Phase.READY || record.reason() == Reason.HOST_WENT_SILENT))
                    || record.reason() == Reason.NOT_INSTALLED_FOR_CLUSTER
                    || record.reason() == Reason.INSTALL_ABANDONED
                    || (record.reason() == Reason.RETIRED && wish.is("active"));
            if (needsReinstall) person.edit(wish.bmcOf, same -> same.reinstall = record.reinstall() + 1);
            if (record.haltsMaintenance()
                    || (record.failure() != null && record.failure().held().isEmpty()))
                person.retry(List.of(wish.name));
            if (record.reason() == Reason.POWER_DRIFT) world.serverOf(wish).powerOn();
            if (record.reason() == Reason.HOST_IN_USE) world.serverOf(wish).powerOff();
            switched |= record.reason() == Reason.POWER_DRIFT || record.reason() == Reason.HOST_IN_USE;
        }
        boolean confirmed = person.confirm();
        // A worker that is down may have to wait for the control plane, while the control plane waits for the budget.
        // The remedy then says to raise the budget.
        boolean waitForEachOther = world.status().values().stream()
                .anyMatch(record -> waitsForTheControlPlane(record) || upgradeWaitsForTheBudget(record));
        if (!confirmed && waitForEachOther) person.change(terms -> terms.maxUnavailable++);
        return switched || world.forge.commits != before;
    }

    /** A failed worker shows its failure, so only the control plane's status tells that the two wait for each other. */
    private boolean upgradeWaitsForTheBudget(HostRecord record) {
        Condition wait = record.condition(Condition.UP_TO_DATE);
        return (record.reason() == Reason.BUDGET_SPENT || (wait != null && wait.reason() == Reason.BUDGET_SPENT))
                && world.status().values().stream()
                        .anyMatch(other -> other.failure() != null
                                && other.membership() != null
                                && !other.membership().controlPlane())
                && record.membership() != null
                && record.membership().controlPlane()
                && !String.valueOf(record.membership().version()).startsWith("1." + minor + ".");
    }

    private static boolean waitsForTheControlPlane(HostRecord record) {
        return record.reason() == Reason.CONTROL_PLANE_OLDER || record.reason() == Reason.KUBEADM_VERSION_DIFFERS;
    }

    private void checkFinalState(Wish wish, Server server, HostRecord record, Image last) {
        boolean sole = controlPlane == 1 && wish.controlPlane();
        ClusterView.Node node =
                controlPlane == 0 ? null : world.clusterOracle.given().nodes().get(wish.name);
        boolean right;
        if (wish.is("retired")) right = record.phase() == Phase.RETIRED && node == null && !server.disks[0].precious();
        else if (sole) right = server.installs == 1 && server.up && node.schedulable();
        else
            right = record.phase() == Phase.READY
                    && record.departure() == null
                    && server.up
                    && server.image.equals(last)
                    && record.condition(Condition.UP_TO_DATE) == null
                    && (wish.role == null
                            ? node == null
                            : node != null
                                    && node.ready()
                                    && node.schedulable()
                                    && node.version().equals(person.terms.version))
                    && (!wish.controlPlane() || world.clusterOracle.given().memberRuns(server.address));
        if (!sole) world.flashOracle.converged(wish, server, record);
        if (!right || server.disks[1].kind() != Server.Kind.DATA)
            throw new AssertionError("%s on %s ends as %s %s: %s %s, with %s and %s"
                    .formatted(
                            wish,
                            server,
                            record.phase(),
                            record.reason(),
                            record.message(),
                            record.conditions(),
                            record.departure(),
                            node));
    }
}
