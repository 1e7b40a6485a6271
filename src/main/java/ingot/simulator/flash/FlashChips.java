package ingot.simulator.flash;

import ingot.fleet.FirmwareSpec.Part;
import ingot.simulator.BiosChip;
import ingot.simulator.Pace;
import ingot.simulator.Quirk;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FlashJob.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The BIOS and BMC firmware of a simulated machine, and the updates of them. Each step that takes time takes {@link
 * Pace#write}. The class is thread-safe.
 */
public final class FlashChips {
    public static final String BMC_VERSION = "1.00";

    private final FlashHolds holds = new FlashHolds();
    private final Pace pace;
    private final Set<Quirk> added = EnumSet.noneOf(Quirk.class);
    private final Map<Part, String> versions =
            new EnumMap<>(Map.of(Part.BIOS, BiosChip.VERSION, Part.BMC, BMC_VERSION));
    private final Map<Part, Staged> staged = new EnumMap<>(Part.class);
    private final Map<Integer, FlashJob> jobs = new TreeMap<>();
    private final List<Part> flashed = new ArrayList<>();

    /** What goes on by itself. Its steps run one after another. */
    private CompletableFuture<Void> work = CompletableFuture.completedFuture(null);

    private @Nullable FlashStep restartStep;
    private boolean claimed;
    private int lastJob;
    private int uploads;
    private int powerCommands;
    private int restarts;

    /**
     * Counts what was done to the firmware.
     *
     * @param uploads the pushes and pulls that the BMC accepted, whatever the file then turned out to be
     * @param powerCommandsWhileFlashing the power commands that came while firmware was being written or applied
     */
    public record Counts(
            int uploads, int biosFlashes, int bmcFlashes, int powerCommandsWhileFlashing, int bmcRestarts) {}

    private record Staged(int job, String version) {}

    public FlashChips(Pace pace) {
        this.pace = pace;
    }

    public FlashHolds holds() {
        return holds;
    }

    public synchronized String version(Part part) {
        return versions.getOrDefault(part, "");
    }

    public String biosVersion() {
        return version(Part.BIOS);
    }

    public synchronized void setVersion(Part part, String version) {
        versions.put(part, version);
    }

    /** Gives this machine's updates a quirk beyond those of its vendor. */
    public synchronized void add(Quirk quirk) {
        added.add(quirk);
    }

    public synchronized boolean has(Vendor vendor, Quirk quirk) {
        return vendor.has(quirk) || added.contains(quirk);
    }

    /** Makes the BMC list an update that ended long ago. */
    public synchronized void addFinishedTask() {
        lastJob++;
        jobs.put(lastJob, new FlashJob(lastJob, Instant.EPOCH, State.DONE, ""));
    }

    public synchronized Counts counts() {
        return new Counts(
                uploads,
                Collections.frequency(flashed, Part.BIOS),
                Collections.frequency(flashed, Part.BMC),
                powerCommands,
                restarts);
    }

    /** Returns a future that completes when the steps that are now under way, and need no client, have ended. */
    public synchronized CompletableFuture<Void> settled() {
        return work.copy();
    }

    public synchronized List<FlashJob> jobs() {
        return List.copyOf(jobs.values());
    }

    public synchronized void forget(FlashJob job) {
        jobs.remove(job.number());
    }

    /** Whether a client has claimed the push. */
    public synchronized boolean claimed() {
        return claimed;
    }

    public synchronized void setClaimed(boolean wanted) {
        claimed = wanted;
    }

    /** Returns {@code RESTARTING} or {@code STARTING}, or null if the BMC is up. */
    public synchronized @Nullable FlashStep restartStep() {
        return restartStep;
    }

    public synchronized boolean flashing() {
        return jobs.values().stream().anyMatch(job -> job.state() == State.WRITING || job.state() == State.APPLYING);
    }

    /** Whether a test keeps staged firmware from being applied. */
    public synchronized boolean heldStaged() {
        return !staged.isEmpty() && holds.has(FlashStep.STAGED);
    }

    public synchronized void notePowerCommand() {
        if (flashing()) powerCommands++;
    }

    /** Starts an update from a file that the BMC has, or is fetching. {@code model} is the machine's. */
    public synchronized FlashJob accept(Vendor vendor, String model, Instant now, CompletionStage<String> file) {
        uploads++;
        lastJob++;
        var job = new FlashJob(lastJob, now, State.WRITING, "");
        jobs.put(job.number(), job);
        then(() -> file.handle((text, error) -> text).thenCompose(text -> check(vendor, model, job, text)));
        return job;
    }

    private synchronized CompletionStage<Void> check(Vendor vendor, String model, FlashJob job, @Nullable String text) {
        FirmwareImage image = text == null ? null : FirmwareImage.parse(text).orElse(null);
        if (image == null || !image.model().equals(model)) {
            String why = text == null ? "TransferFailed" : "VerificationFailed";
            return pass(FlashStep.WRITING).thenRun(() -> fail(job, why));
        }
        if (image.part() == Part.BIOS && has(vendor, Quirk.UPDATE_WAITS_FOR_BOOT))
            return stage(job, image, State.WAITING);
        return pass(FlashStep.WRITING).thenCompose(written -> finish(vendor, job, image));
    }

    private synchronized void fail(FlashJob job, String why) {
        jobs.replace(job.number(), job.failing(why));
    }

    private synchronized CompletionStage<Void> finish(Vendor vendor, FlashJob job, FirmwareImage image) {
        if (image.part() == Part.BIOS) return stage(job, image, State.STAGED);
        CompletionStage<Void> held = stage(job, image, State.DONE);
        if (has(vendor, Quirk.NO_RESTART_AFTER_UPDATE)) return held;
        return holds.arrive(FlashStep.STAGED).thenCompose(free -> pause()).thenCompose(over -> goDown(vendor));
    }

    /** Keeps the image for the next start of its part. A hold does not delay the returned stage. */
    private CompletionStage<Void> stage(FlashJob job, FirmwareImage image, State state) {
        flashed.add(image.part());
        staged.put(image.part(), new Staged(job.number(), image.version()));
        move(job.number(), state);
        var unused = holds.arrive(FlashStep.STAGED);
        return CompletableFuture.completedFuture(null);
    }

    /** Applies a staged BIOS as the machine starts, and then runs the rest of the boot. */
    public synchronized void boot(Runnable rest) {
        Staged bios = staged.remove(Part.BIOS);
        if (bios == null) {
            rest.run();
            return;
        }
        move(bios.job(), State.APPLYING);
        then(() -> pass(FlashStep.APPLYING).thenRun(() -> applied(bios)).thenRun(rest));
    }

    private synchronized void applied(Staged bios) {
        versions.put(Part.BIOS, bios.version());
        move(bios.job(), State.DONE);
    }

    /** Restarts the BMC, once it has finished what it is writing. */
    public synchronized void restartBmc(Vendor vendor) {
        then(() -> goDown(vendor));
    }

    private synchronized CompletionStage<Void> goDown(Vendor vendor) {
        restarts++;
        restartStep = FlashStep.RESTARTING;
        claimed = false;
        Staged bmc = staged.remove(Part.BMC);
        if (bmc != null) versions.put(Part.BMC, bmc.version());
        if (!has(vendor, Quirk.UPDATE_IS_JOB)) {
            jobs.clear();
            if (staged.isEmpty()) lastJob = 0;
        }
        return pass(FlashStep.RESTARTING)
                .thenRun(() -> setRestartStep(FlashStep.STARTING))
                .thenCompose(up -> pass(FlashStep.STARTING))
                .thenRun(() -> setRestartStep(null));
    }

    private synchronized void setRestartStep(@Nullable FlashStep step) {
        restartStep = step;
    }

    private void move(int job, State state) {
        jobs.computeIfPresent(job, (same, was) -> was.at(state));
    }

    private void then(Supplier<CompletionStage<Void>> step) {
        // A step fails only if its rack has been closed.
        work = work.thenCompose(done -> step.get()).exceptionally(closed -> null);
    }

    private CompletableFuture<Void> pass(FlashStep step) {
        return holds.arrive(step).thenCompose(free -> pause());
    }

    private CompletableFuture<Void> pause() {
        return CompletableFuture.runAsync(
                () -> {}, CompletableFuture.delayedExecutor(pace.write().toMillis(), TimeUnit.MILLISECONDS));
    }
}
