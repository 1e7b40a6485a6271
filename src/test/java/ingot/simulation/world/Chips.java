package ingot.simulation.world;

import ingot.fleet.FirmwareSpec.Part;
import ingot.status.host.FirmwareVersions;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A simulated server's BIOS and BMC firmware, and the BMC's task that writes them. */
public final class Chips {
    /** Whether the BMC shows any versions. */
    public boolean shown;
    /** Whether a BIOS is only staged by the upload, and written during the next start. */
    public boolean writesBiosAtStart;
    /** Whether the BMC needs to be told to restart before it runs new firmware. */
    public boolean needsRestart;
    /** Whether the BMC shows nothing of its task. */
    public boolean hidesTasks;
    /** How many more questions about its readiness the BMC answers as busy. */
    public int busyProbes;
    /** The milliseconds by which a write takes longer than usual. */
    public long slowBy;

    /** Every file that the BMC has taken. */
    public final List<Release> taken = new ArrayList<>();

    private final World world;
    private final Server server;
    private final Map<Part, Integer> running =
            new EnumMap<>(Map.of(Part.BIOS, Release.FACTORY, Part.BMC, Release.FACTORY));
    private final Map<Part, Release> written = new EnumMap<>(Part.class);
    private State state = State.NONE;
    private boolean restarting;

    Chips(World world, Server server) {
        this.world = world;
        this.server = server;
    }

    public int version(Part part) {
        return running.get(part);
    }

    public boolean writing() {
        return state == State.RUNNING;
    }

    /** Whether the BMC has a file that has yet to take effect. */
    public boolean busy() {
        return writing() || state == State.WAITING || restarting || !written.isEmpty();
    }

    /** Whether the BMC is silent, because it restarts. */
    boolean restarting() {
        return restarting;
    }

    FirmwareVersions versions() {
        return shown
                ? new FirmwareVersions(Release.version(version(Part.BIOS)), Release.version(version(Part.BMC)))
                : FirmwareVersions.UNKNOWN;
    }

    UpdateStatus readiness() {
        boolean free = busyProbes == 0 && (hidesTasks || !(writing() || state == State.WAITING));
        if (busyProbes > 0) busyProbes--;
        return new UpdateStatus(free ? State.NONE : State.RUNNING, null, String.valueOf(taken.size()), "");
    }

    UpdateStatus status(String baseline) {
        if (hidesTasks || state == State.UNKNOWN) return UpdateStatus.of(State.UNKNOWN, null);
        if (Integer.parseInt(baseline) == taken.size()) return UpdateStatus.of(State.NONE, null);
        return state == State.FAILED
                ? UpdateStatus.failed("The file is damaged.")
                : UpdateStatus.of(state, "task " + taken.size());
    }

    void take(Release file) {
        world.flashOracle.taking(server, file);
        taken.add(file);
        if (file.part() == Part.BIOS && writesBiosAtStart) state = State.WAITING;
        else write(file);
    }

    private void write(Release file) {
        state = State.RUNNING;
        world.stirred("BMC " + server.number + " writes " + file);
        world.clock.after(slowBy + world.faults.between(20_000, 100_000), () -> {
            world.stirred("BMC " + server.number + " is done with " + file);
            state = file.bad() ? State.FAILED : State.WRITTEN;
            if (!file.bad()) written.put(file.part(), file);
            if (file.part() == Part.BIOS && writesBiosAtStart && server.on) server.reboot();
            if (file.part() == Part.BMC && !file.bad() && !needsRestart) restartBmc();
        });
    }

    void restartBmc() {
        restarting = true;
        world.clock.after(world.faults.between(30_000, 240_000), () -> {
            world.stirred("BMC " + server.number + " has restarted");
            restarting = false;
            if (state != State.WAITING && !writing()) state = State.UNKNOWN;
            activate(Part.BMC);
        });
    }

    /** Runs the BIOS's part of a start, and returns whether the start goes on. If not, a restart follows. */
    boolean start() {
        if (state == State.WAITING) write(taken.get(taken.size() - 1));
        if (writing() && writesBiosAtStart && taken.get(taken.size() - 1).part() == Part.BIOS) return false;
        activate(Part.BIOS);
        return true;
    }

    private void activate(Part part) {
        Release file = written.remove(part);
        if (file == null) return;
        running.put(part, file.number());
        world.flashOracle.worked(server, file);
    }
}
